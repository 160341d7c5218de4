import { terminalText } from "../../../input/inert.ts";
import { counted } from "../../../input/words.ts";
import { colors, section } from "../../../render/terminal.ts";
import type { FileChange } from "../../../task/change-schema.ts";
import type { ScoredFile } from "../score-schema.ts";
import { describeHunk, summarizeHunks } from "./hunks.ts";

const TINTS: Record<string, (text: string) => string> = {
  good: colors.green,
  warn: colors.yellow,
  bad: colors.red,
  "+": colors.green,
  "-": colors.red,
};

/** A pull request's hunks, each marked seen or not. Without `all` it lists those that were not, and not their text. */
export function showDiff(diff: FileChange[], files: ScoredFile[], all: boolean): string {
  const scored = new Map(files.map((file) => [file.path, file]));
  const lines = diff.flatMap(({ path, from, status, hunks }) => {
    const { hunks: grades, explained = false } = scored.get(path) ?? {};
    const name = terminalText(`${from ? `${from} → ` : ""}${path}`);
    if (!grades) return all ? [colors.dim(`${name} (${status}, not in scope)`)] : [];
    return grades.flatMap((grade, at) => {
      if (!all && (grade.seen === null || grade.seen === grade.lines)) return [];
      const state = describeHunk(grade, explained);
      const place = status === "deleted" ? `${name} (deleted)` : `${name}:${grade.line}`;
      const head = `${paint(state.tone, `${state.shape} ${state.name}`)}  ${place}  ${colors.dim(counted(grade.lines, "line"))}`;
      const text = all ? (hunks[at]?.lines ?? []) : [];
      return [head, ...text.map((line) => `  ${paint(line.slice(0, 1), terminalText(line.replaceAll("\t", "    ")))}`)];
    });
  });
  const heading = `The diff (${summarizeHunks(files.flatMap(({ hunks = [] }) => hunks))})`;
  return lines.length > 0 ? section(heading, lines, all) : colors.bold(heading);
}

function paint(key: string, text: string): string {
  return TINTS[key]?.(text) ?? text;
}
