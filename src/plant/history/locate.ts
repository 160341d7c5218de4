import { functionsAround, type Outline, type Run, readKeys } from "./outline.ts";

/** Context is compared up to this many tokens on each side. */
const MAX_CONTEXT = 200;
/** Fewer equal characters than this could be chance. */
const MIN_MATCH = 25;
/** In a function of another name, the code may be a look-alike, so more of it must agree. */
const MIN_MATCH_ELSEWHERE = 120;
/** A run of fewer tokens needs context on both sides. */
const LONG_RUN = 10;

interface Match {
  run: Run;
  /** The characters of the run and of its context that agree. */
  length: number;
}

/**
 * Where a run of tokens stands in a later version of the code. Nothing if it has changed, or could be in two places.
 * If the run is only to be deleted, one token in ten may be a variable that has since been renamed.
 */
export function locateRun(run: Run, then: Outline, today: Outline, isDeleted: boolean): Run | undefined {
  const renames = isDeleted ? Math.floor((run.to - run.from) / LONG_RUN) : 0;
  const found = findBestMatch(run, then, today, renames);
  // If the place is more like some other code of the old file, it descends from that code.
  if (!found || findBestMatch(found.run, today, then, renames)?.run.from !== run.from) return undefined;
  const isSameFunction = nameFunction(then, run) === nameFunction(today, found.run);
  return found.length >= (isSameFunction ? MIN_MATCH : MIN_MATCH_ELSEWHERE) ? found.run : undefined;
}

function findBestMatch({ from, to }: Run, source: Outline, target: Outline, renames: number): Match | undefined {
  const size = to - from;
  const countEqual = (ours: number, theirs: number, step: number, most: number, spare = 0): number => {
    let [count, left] = [0, spare];
    for (; count < most; count++) {
      const [a, b] = [source.tokens[ours + count * step], target.tokens[theirs + count * step]];
      if (a?.key !== b?.key && !(a?.kind === "identifier" && b?.kind === a.kind && left-- > 0)) break;
    }
    return count;
  };
  const minSide = size === 0 ? 2 : size < LONG_RUN ? 1 : 0;
  let best: Match | undefined;
  let isTied = false;
  for (let at = 0; at + size <= target.tokens.length; at++) {
    if (countEqual(from, at, 1, size, renames) < size) continue;
    const [before, after] = [countEqual(from - 1, at - 1, -1, MAX_CONTEXT), countEqual(to, at + size, 1, MAX_CONTEXT)];
    if (Math.min(before, after) < minSide) continue;
    const length = readKeys(source, { from: from - before, to: to + after }).join("").length;
    if (best && length < best.length) continue;
    isTied = length === best?.length;
    best = { run: { from: at, to: at + size }, length };
  }
  return isTied ? undefined : best;
}

/** The name of the innermost named function around a run. */
export function nameFunction(outline: Outline, { from }: Run): string {
  return functionsAround(outline, outline.tokens[from]?.start ?? 0).findLast(({ name }) => name !== "")?.name ?? "";
}
