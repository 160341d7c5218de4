import { functionsAround, type Outline, type Run } from "./outline.ts";

/** Context is compared up to this many tokens on each side. */
const MAX_CONTEXT = 200;
/** Fewer equal tokens than this could be chance. */
const MIN_MATCH = 10;
/** In a function of another name, the code may be a look-alike, so more of it must agree. */
const MIN_MATCH_ELSEWHERE = 40;
/** An empty run has no tokens of its own, so it needs this many on each side. */
const MIN_SIDE = 2;

/** Where a run of tokens stands in a later version of the code. Nothing if it has changed, or could be in two places. */
export function locateRun(run: Run, then: Outline, today: Outline): Run | undefined {
  const found = findBestMatch(run, then, today);
  // If the place is more like some other code of the old file, it descends from that code.
  if (!found || findBestMatch(found.run, today, then)?.run.from !== run.from) return undefined;
  const isSameFunction = nameFunction(then, run) === nameFunction(today, found.run);
  return found.length >= (isSameFunction ? MIN_MATCH : MIN_MATCH_ELSEWHERE) ? found.run : undefined;
}

function findBestMatch({ from, to }: Run, source: Outline, target: Outline): { run: Run; length: number } | undefined {
  const size = to - from;
  const countEqual = (ours: number, theirs: number, step: number, most: number): number => {
    let count = 0;
    while (count < most && source.tokens[ours + count * step]?.key === target.tokens[theirs + count * step]?.key)
      count++;
    return count;
  };
  let best: { run: Run; length: number } | undefined;
  let isTied = false;
  for (let at = 0; at + size <= target.tokens.length; at++) {
    if (countEqual(from, at, 1, size) < size) continue;
    const [before, after] = [countEqual(from - 1, at - 1, -1, MAX_CONTEXT), countEqual(to, at + size, 1, MAX_CONTEXT)];
    const length = before + size + after;
    if (size < MIN_MATCH && Math.min(before, after) < (size === 0 ? MIN_SIDE : 1)) continue;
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
