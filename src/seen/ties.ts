import { append, fileOf } from "./corpus.ts";
import type { Origin } from "./origin.ts";
import type { Row } from "./rows.ts";
import { type Run, walkRun } from "./runs.ts";

/** A tie is a stretch of rows that fits several places equally well. A tie that cannot be settled earns no credit. */
export function settleTies(rows: Row[], origin: Origin, ties: Run[][]): void {
  if (ties.length === 0) return;
  const { index } = origin.site;
  const used = new Set(rows.map((row) => row.at));
  const choose = (run: Run): void =>
    walkRun(rows, origin, run, (row, at) => {
      row.at = at;
      used.add(at);
    });
  const startOf = (tie: Run[]): number => tie[0]?.first ?? 0;
  const isUnsettled = (tie: Run[]): boolean => rows[startOf(tie)]?.at === -1;
  const unused = (tie: Run[]): Run[] => tie.filter((run) => !used.has(run.at) || !used.has(run.end));
  const orderOf = (at: number): number => (origin.files.get(fileOf(index, at))?.rank ?? 0) * index.lines.length + at;
  ties.sort((a, b) => startOf(a) - startOf(b));

  // If a text was printed as many times as it occurs in the files, every occurrence was shown.
  // The second pass allows for copies whose first or last line ran into other text.
  for (const groupKey of [exactKey, alignedKey]) {
    const groups = new Map<string, Run[][]>();
    for (const tie of ties.filter(isUnsettled)) append(groups, groupKey(tie), tie);
    for (const group of groups.values()) {
      const [firstTie = []] = group;
      const places = unused(firstTie).sort((a, b) => orderOf(a.at) - orderOf(b.at));
      if (group.length < places.length || !shareMiddleLine(group.flatMap((tie) => tie.slice(0, 1)))) continue;
      places.forEach((place, nth) => {
        const run = group[nth]?.[firstTie.indexOf(place)];
        if (run) choose(run);
      });
    }
  }

  // The rest are placed by their neighbours: forwards from the start, then backwards from the end.
  for (const direction of [1, -1]) {
    for (const tie of (direction === 1 ? ties : ties.toReversed()).filter(isUnsettled)) {
      const { first, last } = tie[0] as Run;
      const before = findPlacedNeighbour(rows, first, -1);
      const after = findPlacedNeighbour(rows, last, 1);
      const isComparable = (run: Run, at: number) =>
        at >= 0 && (origin.orderly || fileOf(index, at) === fileOf(index, run.at));
      const isEnclosed = before.at >= 0 && after.at >= 0 && fileOf(index, before.at) === fileOf(index, after.at);
      const fits = unused(tie)
        .filter((run) => !isEnclosed || fileOf(index, run.at) === fileOf(index, before.at))
        .filter((run) => !isComparable(run, before.at) || orderOf(run.at) > orderOf(before.at))
        .filter((run) => !isComparable(run, after.at) || orderOf(run.at) < orderOf(after.at))
        .sort((a, b) => direction * (orderOf(a.at) - orderOf(b.at)));
      const isNext = origin.orderly && !(direction === 1 ? before : after).isCut;
      if (fits[0] && !origin.reversed && (fits.length === 1 || isNext)) choose(fits[0]);
    }
  }
}

function exactKey(tie: Run[]): string {
  return tie.map((run) => `${run.at}-${run.end}`).join();
}

function alignedKey(tie: Run[]): string {
  return tie.map((run) => run.at - (tie[0]?.at ?? 0)).join();
}

/** Whether every run includes the middle line of the first run. */
function shareMiddleLine(runs: Run[]): boolean {
  const middle = ((runs[0]?.at ?? 0) + (runs[0]?.end ?? 0)) / 2;
  return runs.every((run) => Math.min(run.at, run.end) <= middle && middle <= Math.max(run.at, run.end));
}

const MAX_DISTANCE = 200;

/** The nearest placed row on one side, and whether output is missing on the way to it. */
function findPlacedNeighbour(rows: Row[], from: number, step: number): { at: number; isCut: boolean } {
  let isCut = false;
  for (let offset = from + step; Math.abs(offset - from) < MAX_DISTANCE; offset += step) {
    const row = rows[offset];
    if (!row || offset === rows.length - 1 || row.at >= 0) return { at: row?.at ?? -1, isCut };
    isCut ||= row.kind === "cut";
  }
  return { at: -1, isCut: true };
}
