import { type CorpusIndex, fileOf, nextNonBlank, normaliseSpacing } from "./corpus.ts";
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

type RunTest = (run: Run, context: PlacementContext, index: CorpusIndex) => number | boolean;

const RUN_TESTS: RunTest[] = [
  (run, { origin, namesOutOfScope }) => !namesOutOfScope || inWindow(origin, run.at) !== false,
  (run) => run.last - run.first,
  (run, { rows }, index) => isUnderOwnHeader(run, rows, index) && !rows[run.first]?.mayBeListing,
  (run, { origin }) => inWindow(origin, run.at) !== false && inWindow(origin, run.end) !== false,
  (run, { rows, origin }) => isNumberedAs(origin, rows[run.first], run.at),
  (run, { origin }, index) => isNamed(origin, fileOf(index, run.at)),
  (run, { rows, origin }, index) => !origin.orderly && isUnderOwnHeader(run, rows, index),
  countExactRows,
  // The row right after a file's header is probably that file's first line.
  (run, { rows }, index) =>
    rows[run.first - 1]?.kind === "header" && isUnderOwnHeader(run, rows, index) && nextNonBlank(index, run.at, -1) < 0,
];

/** Keeps the runs that score best on the first test, then the best of those on the second, and so on. */
export function keepLikeliest(context: PlacementContext, runs: Run[]): Run[] {
  const { index } = context.origin.site;
  let left = runs;
  for (const test of RUN_TESTS) {
    if (left.length < 2) break;
    let best: Run[] = [];
    let top = 0;
    for (const run of left) {
      const score = Number(test(run, context, index));
      if (score > top) best = [];
      if (score >= top) best.push(run);
      top = Math.max(top, score);
    }
    left = best;
  }
  return left;
}

function isUnderOwnHeader(run: Run, rows: Row[], index: CorpusIndex): boolean {
  return rows[run.first]?.headerFile === fileOf(index, run.at);
}

/** How many rows have even the spacing of their lines. */
function countExactRows(run: Run, { rows, origin }: PlacementContext, index: CorpusIndex): number {
  let exact = 0;
  walkRun(rows, origin, run, ({ text, number }, at) => {
    const line = index.lines[at] ?? "";
    if (text === line || (number !== undefined && text.length === line.length + 1 && text.endsWith(line))) exact++;
  });
  return exact;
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
