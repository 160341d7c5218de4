import { append, beside, fileOf, keyOf, startOf, within } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { inWindow, isNumberedAs, type Run, runThrough, walk } from "./runs.ts";
import { settleTies } from "./ties.ts";

interface Result {
  rows: Row[];
  origin: Origin;
  /** Files that a header announced. */
  headed: Set<number | undefined>;
  /** The call also names files whose text the corpus does not hold. */
  isMixed: boolean;
  /** Most rows are lines of the corpus. */
  isMostlyKnown: boolean;
}

/** Past this many places for one text, its header and number narrow them before any is tried. */
const CROWD = 64;
/** Bounds the work on text that many files share. */
const STEPS_PER_ROW = 100;
const BASE_STEPS = 500_000;

/** Sets `at` on each row that can be placed. The rarest texts go first, and carry their neighbours with them. */
export function placeRows(rows: Row[], origin: Origin): void {
  const { index } = origin.site;
  const result: Result = {
    rows,
    origin,
    headed: new Set(rows.map((row) => (row.isListed ? undefined : row.under))),
    isMixed: [...origin.files.keys()].some((file) => file >= index.scopeSize),
    isMostlyKnown: rows.filter((row) => row.alike).length * 2 >= rows.filter((row) => row.kind === "text").length,
  };
  const named = new Map<number[], number[]>();
  const anchors = new Map<number, number[]>();
  const options = rows.map((row, offset) => {
    const places = row.alike ? placesOf(result, row, row.alike, named) : [];
    // Beside a cut a row may be a fragment, so it waits to be reached from a whole one.
    const isEdge = rows[offset - 1]?.kind === "cut" || rows[offset + 1]?.kind === "cut" || row.kind === "loose";
    if (places.length > 0) append(anchors, places.length + (isEdge ? index.lines.length : 0), offset);
    return places;
  });
  const taken = new Uint8Array(rows.length);
  const ties: Run[][] = [];
  let steps = BASE_STEPS + STEPS_PER_ROW * rows.length;
  for (const anchor of [...anchors].sort(([a], [b]) => a - b).flatMap(([, offsets]) => offsets)) {
    const places = options[anchor] ?? [];
    if (taken[anchor] || (steps < 0 && places.length > 2)) continue;
    const runs = places.flatMap((at) =>
      (origin.reversed ? [1, -1] : [1]).map((step) => runThrough(rows, taken, origin, anchor, at, step)),
    );
    for (const run of runs) steps -= run.last - run.first + 1;
    const likely = likeliest(result, runs);
    const [run] = likely;
    if (!run) continue;
    const best = likely.filter(
      (each) => each.first === run.first && (each.step === 1 || each.last > each.first) && isCredible(result, each),
    );
    // A lone row stays free to be reached from a better anchor.
    if (best.length > 0 || run.last > run.first) taken.fill(1, run.first, run.last + 1);
    if (best.length > 1) ties.push(best);
    else if (best[0]) walk(rows, origin, best[0], (row, at) => (row.at = at));
  }
  settleTies(rows, origin, ties);
}

function placesOf({ origin }: Result, row: Row, alike: number[], named: Map<number[], number[]>): number[] {
  const { index } = origin.site;
  let places = row.file === undefined ? named.get(alike) : within(index, alike, row.file);
  if (!places) {
    const isFew = origin.folders.length === 0 && origin.files.size < alike.length;
    if (!origin.closed && alike.length <= CROWD) places = alike;
    else if (isFew) places = [...origin.files.keys()].flatMap((file) => within(index, alike, file));
    else places = origin.folders.includes("") ? alike : alike.filter((at) => isNamed(origin, fileOf(index, at)));
    if (places.length === 0 && !origin.closed) places = alike;
    named.set(alike, places);
  }
  if (places.length <= CROWD) return places;
  const file = row.file ?? row.under;
  const headed = file === undefined ? [] : within(index, alike, file);
  const numbered = file === undefined ? -1 : startOf(index, file) + (row.number ?? 0) - 1;
  if (row.number !== undefined && index.alike[numbered] === alike && headed.length > CROWD) {
    // Counts as a crowd still, so that rarer rows go first in a file whose lines have moved.
    return [numbered, ...headed.filter((at) => at !== numbered).slice(0, 3)];
  }
  return headed.length > 0 ? headed : places;
}

/** Each test only chooses among the runs that the tests before it left. */
function likeliest({ rows, origin }: Result, runs: Run[]): Run[] {
  const { index } = origin.site;
  const tests: ((run: Run) => number | boolean)[] = [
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
  ];
  return tests.reduce((left, test) => {
    if (left.length < 2) return left;
    const scores = left.map((run) => Number(test(run)));
    const top = scores.reduce((a, b) => Math.max(a, b));
    return left.filter((_, at) => scores[at] === top);
  }, runs);
}

/** The less the call and the labels say, the more text it takes to rule out chance. */
function isCredible(result: Result, run: Run): boolean {
  const { rows, origin } = result;
  const { index } = origin.site;
  const row = rows[run.first] as Row;
  const file = fileOf(index, run.at);
  const length = run.last - run.first + 1;
  const isNumbered = isNumberedAs(origin, row, run.at);
  if (length === 1 && !isNumbered && isFragment(result, run.first)) return false;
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
