import { append, fileOf, positionsInFile, startOf } from "./corpus.ts";
import { isNamed, type Origin } from "./origin.ts";
import { isCredible, keepLikeliest, type PlacementContext } from "./rank.ts";
import type { Row } from "./rows.ts";
import { findLongestRun, inWindow, type Run, walkRun } from "./runs.ts";
import { settleTies } from "./ties.ts";

/** When a text occurs in more places than this, only those in the file of the last header are tried. */
const MANY_PLACES = 64;
/** Bounds the work on text that many files share. */
const MAX_PLACES = 2000;
const STEPS_PER_ROW = 20;
const BASE_STEPS = 200_000;

/**
 * Finds the line of the corpus that each row shows. Rows with the rarest text go first, and place the rows around them.
 */
export function placeRows(rows: Row[], origin: Origin): void {
  if (!rows.some((row) => row.sameText)) return;
  const { index } = origin.site;
  const context: PlacementContext = {
    rows,
    origin,
    sources: listSources(origin),
    filesWithHeader: new Set(rows.map((row) => (row.mayBeListing ? undefined : row.headerFile))),
    namesOutOfScope: [...origin.files.keys()].some((file) => file >= index.scopeSize),
    isMostlyKnown: rows.filter((row) => row.sameText).length * 2 >= rows.filter((row) => row.kind === "text").length,
  };
  const named = new Map<number[], number[]>();
  const anchors = new Map<number, number[]>();
  const candidates = rows.map((row, offset) => {
    const places = row.sameText ? findCandidatePlaces(context, row, row.sameText, named) : [];
    // A row next to a truncation mark may be only part of a line, so such rows are tried last.
    const isEdge = rows[offset - 1]?.kind === "cut" || rows[offset + 1]?.kind === "cut" || row.kind === "loose";
    if (places.length > 0) append(anchors, places.length + (isEdge ? index.lines.length : 0), offset);
    return places;
  });
  const taken = new Uint8Array(rows.length);
  if (origin.filtersByText && origin.onlyFromNamed && !context.namesOutOfScope)
    placeSearchMatches(context, candidates, taken);
  const ties: Run[][] = [];
  let steps = BASE_STEPS + STEPS_PER_ROW * rows.length;
  for (const anchor of [...anchors].sort(([a], [b]) => a - b).flatMap(([, offsets]) => offsets)) {
    if (taken[anchor]) continue;
    const places = findLabelledPlace(origin, rows[anchor] as Row) ?? candidates[anchor] ?? [];
    if (steps < 0 && places.length > 2) continue;
    const runs: Run[] = [];
    for (const at of places) {
      runs.push(findLongestRun(rows, taken, origin, anchor, at, 1));
      if (origin.reversed) runs.push(findLongestRun(rows, taken, origin, anchor, at, -1));
    }
    for (const run of runs) steps -= run.last - run.first + 1;
    const likely = keepLikeliest(context, runs);
    const [run] = likely;
    if (!run) continue;
    const best = likely.filter(
      (each) => each.first === run.first && (each.step === 1 || each.last > each.first) && isCredible(context, each),
    );
    // A single row that was not credible stays free, as a run from another row may still include it.
    if (best.length > 0 || run.last > run.first) taken.fill(1, run.first, run.last + 1);
    if (best.length > 1) ties.push(best);
    else if (best[0]) walkRun(rows, origin, best[0], (row, at) => (row.at = at));
  }
  settleTies(rows, origin, ties);
}

function listSources({ files, folders, site }: Origin): number[] {
  const sources = new Set(files.keys());
  for (const folder of new Set(folders)) {
    for (const file of (folder && site.index.byFolder.get(folder)) || []) sources.add(file);
  }
  return [...sources];
}

/** A search prints every copy of a matching line. If there are as many rows as copies, they are paired in order. */
function placeSearchMatches({ rows, origin }: PlacementContext, candidates: number[][], taken: Uint8Array): void {
  const copies = new Map<string, number[]>();
  rows.forEach((row, offset) => {
    if (row.number === undefined && (candidates[offset]?.length ?? 0) > 1)
      append(copies, `${row.file} ${row.text}`, offset);
  });
  for (const offsets of copies.values()) {
    const first = offsets[0] ?? 0;
    const places = candidates[first]?.filter((at) => origin.site.index.lines[at] === rows[first]?.text) ?? [];
    if (places.length !== offsets.length) continue;
    offsets.forEach((offset, nth) => {
      (rows[offset] as Row).at = places[nth] ?? -1;
      taken[offset] = 1;
    });
  }
}

/** The places that a row could have come from. `known` remembers them for each text. */
function findCandidatePlaces(
  { origin, rows, sources }: PlacementContext,
  row: Row,
  sameText: number[],
  known: Map<number[], number[]>,
): number[] {
  const { index } = origin.site;
  if (row.file !== undefined) return positionsInFile(index, sameText, row.file);
  const inHeaderFile =
    row.headerFile !== undefined && sameText.length > MANY_PLACES
      ? positionsInFile(index, sameText, row.headerFile)
      : [];
  if (inHeaderFile.length > 0 && !row.mayBeListing) return inHeaderFile;
  let places = known.get(sameText);
  if (!places) {
    if (origin.folders.includes("") || (!origin.onlyFromNamed && sameText.length <= MANY_PLACES)) places = sameText;
    else if (sources.length < sameText.length) {
      places = [];
      for (const file of sources) for (const at of positionsInFile(index, sameText, file)) places.push(at);
    } else places = sameText.filter((at) => isNamed(origin, fileOf(index, at)));
    if (places.length === 0 && !origin.onlyFromNamed) places = sameText;
    known.set(sameText, places);
  }
  if (places.length > MANY_PLACES && inHeaderFile.length > 0) return inHeaderFile;
  return places.length > Math.min(MAX_PLACES, MANY_PLACES * rows.length) ? [] : places;
}

/** The one place that a row's file and printed number point at, if its text is there. */
function findLabelledPlace(origin: Origin, row: Row): number[] | undefined {
  const { index } = origin.site;
  const file = row.file ?? (row.mayBeListing ? undefined : row.headerFile);
  if (file === undefined || row.number === undefined) return undefined;
  const at = startOf(index, file) + row.number - 1;
  const isThere = index.sameText[at] === row.sameText && fileOf(index, at) === file && inWindow(origin, at) !== false;
  return isThere ? [at] : undefined;
}
