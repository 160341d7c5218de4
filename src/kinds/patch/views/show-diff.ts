import { terminalText } from "../../../input/inert.ts";
import { colors } from "../../../render/terminal.ts";
import type { HunkLine } from "../../../task/hunks.ts";
import type { Counterexample } from "../score-schema.ts";
import { describeCounterexample, type FileDiff, findCounterexamples } from "./page-data.ts";

const MAX_FILE_LINES = 80;
const TINTS: Record<string, (text: string) => string> = { "+": colors.green, "-": colors.red };

/** A file's diff with numbered lines. Unless `all`, a long one is cut, though never at a counterexample's line. */
export function showFileDiff(file: FileDiff, counterexamples: Counterexample[], all: boolean): string[] {
  const { path, status, hunks, note } = file;
  const rows = hunks.flatMap((hunk, index) =>
    hunk.map((line, at) => ({
      line,
      isAfterGap: index > 0 && at === 0,
      found: findCounterexamples(counterexamples, path, line),
    })),
  );
  const shown = rows.filter(({ found }, at) => all || at < MAX_FILE_LINES || found.length > 0);
  return [
    colors.bold(terminalText(status === "modified" ? path : `${path} (${status})`)),
    ...(note ? [colors.dim(note)] : []),
    ...shown.flatMap(({ line, isAfterGap, found }) => [
      ...(isAfterGap ? [colors.dim("     …")] : []),
      lineText(line, found.length > 0),
      ...found.map((one) => colors.yellow(terminalText(`       ^ counterexample: ${describeCounterexample(one)}`))),
    ]),
    ...(shown.length < rows.length ? [colors.dim(`and ${rows.length - shown.length} more: --all lists them`)] : []),
  ];
}

function lineText({ sign, text, number }: HunkLine, isMarked: boolean): string {
  const code = terminalText(`${sign}${text.replaceAll("\t", "    ")}`);
  const margin = String(sign === "-" ? "" : number).padStart(5);
  return `${isMarked ? colors.yellow(">") : " "}${colors.dim(margin)} ${TINTS[sign]?.(code) ?? code}`;
}
