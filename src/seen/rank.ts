import { fileOf, nextNonBlank, normaliseSpacing } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { inWindow, isNumberedAs, type Run, walkRun } from "./runs.ts";

/** What is known about one tool result while its rows are placed. */
export interface PlacementContext {
  rows: Row[];
  origin: Origin;
  /** The files that the call names, and those in the folders that it names. */
  sources: number[];
  /** The files that a header line in the result names. */
  filesWithHeader: Set<number | undefined>;
  /** The call also names out-of-scope files, whose text is unknown. */
  namesOutOfScope: boolean;
  /** Most rows are lines of the corpus. */
  isMostlyKnown: boolean;
}

/** Keeps the runs that score best on the first test, then the best of those on the second, and so on. */
export function keepLikeliest({ rows, origin, namesOutOfScope }: PlacementContext, runs: Run[]): Run[] {
  const { index } = origin.site;
  const tests: ((run: Run) => number | boolean)[] = [
    (run) => !namesOutOfScope || inWindow(origin, run.at) !== false,
    (run) => run.last - run.first,
    (run) => rows[run.first]?.headerFile === fileOf(index, run.at) && !rows[run.first]?.mayBeListing,
    (run) => inWindow(origin, run.at) !== false && inWindow(origin, run.end) !== false,
    (run) => isNumberedAs(origin, rows[run.first], run.at),
    (run) => isNamed(origin, fileOf(index, run.at)),
    (run) => rows[run.first]?.headerFile === fileOf(index, run.at) && !origin.orderly,
    (run) => {
      let exact = 0;
      walkRun(rows, origin, run, (row, at) => {
        if (row.text === index.lines[at] || (row.number !== undefined && row.text.slice(1) === index.lines[at]))
          exact++;
      });
      return exact;
    },
    // The row right after a file's header is probably that file's first line.
    (run) =>
      rows[run.first - 1]?.kind === "header" &&
      rows[run.first]?.headerFile === fileOf(index, run.at) &&
      nextNonBlank(index, run.at, -1) < 0,
  ];
  return tests.reduce((left, test) => {
    if (left.length < 2) return left;
    const scores = left.map((run) => Number(test(run)));
    const top = scores.reduce((a, b) => Math.max(a, b));
    return left.filter((_, at) => scores[at] === top);
  }, runs);
}

/**
 * Whether a match is more than chance. The less the call and the labels point to the file, the more text must match.
 */
export function isCredible(context: PlacementContext, run: Run): boolean {
  const { rows, origin } = context;
  const { index } = origin.site;
  const row = rows[run.first] as Row;
  const file = fileOf(index, run.at);
  const length = run.last - run.first + 1;
  const isNumbered = isNumberedAs(origin, row, run.at);
  const isWholeLine =
    isNumbered ||
    (origin.filtersByText && origin.onlyFromNamed && !origin.altered && rows[run.first + 1]?.kind !== "cut");
  if (length === 1 && !isWholeLine && isFragment(context, run.first)) return false;
  if (row.file !== undefined) return length > 1 || isNumbered || row.kind !== "loose" || row.number === undefined;
  const isElsewhere = row.headerFile !== undefined && row.headerFile >= index.scopeSize && !row.mayBeListing;
  const isTrusted = isElsewhere && (!origin.onlyFromNamed || isNamed(origin, row.headerFile ?? -1));
  if (isTrusted && (context.filesWithHeader.has(file) || !origin.files.has(file))) return false;
  if (context.namesOutOfScope && inWindow(origin, run.at) === false) return false;
  let size = 0;
  walkRun(rows, origin, run, (each) => (size += each.text.trim().length));
  if (row.kind === "loose" && length === 1 && !isNumbered && !(size >= 20 && context.isMostlyKnown)) return false;
  if (row.headerFile === file || origin.onlyFromNamed) return true;
  if (isNamed(origin, file) && (isNumbered || context.isMostlyKnown)) return true;
  const isWhole = nextNonBlank(index, run.at, -run.step) < 0 && nextNonBlank(index, run.end, run.step) < 0;
  return (length >= 3 && size >= 60) || (size >= 8 && (isNumbered || isWhole || context.isMostlyKnown));
}

/**
 * Whether the row is only a part of the line that its neighbours predict. Such a part may equal another line by chance.
 */
function isFragment({ rows, origin }: PlacementContext, offset: number): boolean {
  const { index } = origin.site;
  const text = normaliseSpacing(rows[offset]?.text ?? "");
  const predictLine = (step: number): string => {
    const at = rows[offset - step]?.at ?? -1;
    const line = at < 0 ? "" : normaliseSpacing(index.lines[nextNonBlank(index, at, step)] ?? "");
    return line === text ? "" : line;
  };
  return predictLine(1).startsWith(text) || predictLine(-1).endsWith(text);
}
