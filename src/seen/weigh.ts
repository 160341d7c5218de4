import { beside, fileOf, keyOf } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { inWindow, isNumberedAs, type Run, walk } from "./runs.ts";

export interface Result {
  rows: Row[];
  origin: Origin;
  /** The files that the call names, those in its folders included. */
  sources: number[];
  /** Files that a header announced. */
  headed: Set<number | undefined>;
  /** The call also names files whose text the corpus does not hold. */
  isMixed: boolean;
  /** Most rows are lines of the corpus. */
  isMostlyKnown: boolean;
}

/** Each test only chooses among the runs that the tests before it left. */
export function likeliest({ rows, origin, isMixed }: Result, runs: Run[]): Run[] {
  const { index } = origin.site;
  const tests: ((run: Run) => number | boolean)[] = [
    (run) => !isMixed || inWindow(origin, run.at) !== false,
    (run) => run.last - run.first,
    (run) => rows[run.first]?.under === fileOf(index, run.at) && !rows[run.first]?.isListed,
    (run) => inWindow(origin, run.at) !== false && inWindow(origin, run.end) !== false,
    (run) => isNumberedAs(origin, rows[run.first], run.at),
    (run) => isNamed(origin, fileOf(index, run.at)),
    (run) => rows[run.first]?.under === fileOf(index, run.at) && !origin.orderly,
    (run) => {
      let exact = 0;
      walk(rows, origin, run, (row, at) => {
        if (row.text === index.lines[at] || (row.number !== undefined && row.text.slice(1) === index.lines[at]))
          exact++;
      });
      return exact;
    },
    // Straight after a file's header comes its start, unless the arguments said otherwise.
    (run) =>
      rows[run.first - 1]?.kind === "header" &&
      rows[run.first]?.under === fileOf(index, run.at) &&
      beside(index, run.at, -1) < 0,
  ];
  return tests.reduce((left, test) => {
    if (left.length < 2) return left;
    const scores = left.map((run) => Number(test(run)));
    const top = scores.reduce((a, b) => Math.max(a, b));
    return left.filter((_, at) => scores[at] === top);
  }, runs);
}

/** The less the call and the labels say, the more text it takes to rule out chance. */
export function isCredible(result: Result, run: Run): boolean {
  const { rows, origin } = result;
  const { index } = origin.site;
  const row = rows[run.first] as Row;
  const file = fileOf(index, run.at);
  const length = run.last - run.first + 1;
  const isNumbered = isNumberedAs(origin, row, run.at);
  const isWholeLine =
    isNumbered || (origin.sieve && origin.closed && !origin.altered && rows[run.first + 1]?.kind !== "cut");
  if (length === 1 && !isWholeLine && isFragment(result, run.first)) return false;
  if (row.file !== undefined) return length > 1 || isNumbered || row.kind !== "loose" || row.number === undefined;
  const isElsewhere = row.under !== undefined && row.under >= index.scopeSize && !row.isListed;
  const isTrusted = isElsewhere && (!origin.closed || isNamed(origin, row.under ?? -1));
  if (isTrusted && (result.headed.has(file) || !origin.files.has(file))) return false;
  if (result.isMixed && inWindow(origin, run.at) === false) return false;
  let size = 0;
  walk(rows, origin, run, (each) => (size += each.text.trim().length));
  if (row.kind === "loose" && length === 1 && !isNumbered && !(size >= 20 && result.isMostlyKnown)) return false;
  if (row.under === file || origin.closed) return true;
  if (isNamed(origin, file) && (isNumbered || result.isMostlyKnown)) return true;
  const isWhole = beside(index, run.at, -run.step) < 0 && beside(index, run.end, run.step) < 0;
  return (length >= 3 && size >= 60) || (size >= 8 && (isNumbered || isWhole || result.isMostlyKnown));
}

/** A piece of the line that was due next may equal some other line. */
function isFragment({ rows, origin }: Result, offset: number): boolean {
  const { index } = origin.site;
  const text = keyOf(rows[offset]?.text ?? "");
  const due = (step: number): string => {
    const at = rows[offset - step]?.at ?? -1;
    const line = at < 0 ? "" : keyOf(index.lines[beside(index, at, step)] ?? "");
    return line === text ? "" : line;
  };
  return due(1).startsWith(text) || due(-1).endsWith(text);
}
