import { append, fileOf, startOf, within } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { inWindow, type Run, runThrough, walk } from "./runs.ts";
import { settleTies } from "./ties.ts";
import { isCredible, likeliest, type Result } from "./weigh.ts";

/** Past this many places for one text, its header narrows them before any is tried. */
const CROWD = 64;
/** Bounds the work on text that many files share. */
const MAX_PLACES = 2000;
const STEPS_PER_ROW = 20;
const BASE_STEPS = 200_000;

/** Sets `at` on each row that can be placed. The rarest texts go first, and carry their neighbours with them. */
export function placeRows(rows: Row[], origin: Origin): void {
  const { index } = origin.site;
  const result: Result = {
    rows,
    origin,
    sources: [
      ...new Set([
        ...origin.files.keys(),
        ...origin.folders.flatMap((folder) => (folder && index.byFolder.get(folder)) || []),
      ]),
    ],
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
  if (origin.sieve && origin.closed && !result.isMixed) placeSieved(result, options, taken);
  const ties: Run[][] = [];
  let steps = BASE_STEPS + STEPS_PER_ROW * rows.length;
  for (const anchor of [...anchors].sort(([a], [b]) => a - b).flatMap(([, offsets]) => offsets)) {
    const places = pinned(origin, rows[anchor] as Row) ?? options[anchor] ?? [];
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

/** A search prints every copy of a line that it matches, so counting them is surer than looking at their neighbours. */
function placeSieved({ rows, origin }: Result, options: number[][], taken: Uint8Array): void {
  const copies = new Map<string, number[]>();
  rows.forEach((row, offset) => {
    if (row.number === undefined && (options[offset]?.length ?? 0) > 1)
      append(copies, `${row.file} ${row.text}`, offset);
  });
  for (const offsets of copies.values()) {
    const first = offsets[0] ?? 0;
    const places = options[first]?.filter((at) => origin.site.index.lines[at] === rows[first]?.text) ?? [];
    if (places.length !== offsets.length) continue;
    offsets.forEach((offset, nth) => {
      (rows[offset] as Row).at = places[nth] ?? -1;
      taken[offset] = 1;
    });
  }
}

/** The places that a row could have come from. `known` remembers them for each text. */
function placesOf(
  { origin, rows, sources }: Result,
  row: Row,
  alike: number[],
  known: Map<number[], number[]>,
): number[] {
  const { index } = origin.site;
  if (row.file !== undefined) return within(index, alike, row.file);
  const headed = row.under !== undefined && alike.length > CROWD ? within(index, alike, row.under) : [];
  if (headed.length > 0 && !row.isListed) return headed;
  let places = known.get(alike);
  if (!places) {
    if (origin.folders.includes("") || (!origin.closed && alike.length <= CROWD)) places = alike;
    else if (sources.length < alike.length) places = sources.flatMap((file) => within(index, alike, file));
    else places = alike.filter((at) => isNamed(origin, fileOf(index, at)));
    if (places.length === 0 && !origin.closed) places = alike;
    known.set(alike, places);
  }
  if (places.length > CROWD && headed.length > 0) return headed;
  return places.length > Math.min(MAX_PLACES, CROWD * rows.length) ? [] : places;
}

/** The one place that a row's file and printed number point at, if its text is there. */
function pinned(origin: Origin, row: Row): number[] | undefined {
  const { index } = origin.site;
  const file = row.file ?? (row.isListed ? undefined : row.under);
  if (file === undefined || row.number === undefined) return undefined;
  const at = startOf(index, file) + row.number - 1;
  const isThere = index.alike[at] === row.alike && fileOf(index, at) === file && inWindow(origin, at) !== false;
  return isThere ? [at] : undefined;
}
