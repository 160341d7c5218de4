import { setImmediate } from "node:timers/promises";
import { compareText } from "../input/hash.ts";
import type { Sites } from "../kinds/review/types.ts";
import type { Draw } from "./draw.ts";

/** Enough to estimate a rate to within a few points, and few enough that a large repository is not parsed whole. */
const SAMPLE_SIZE = 300;

/** The lines of the first mutants that a fresh draw gives. They stand for all the places where a defect could lie. */
export async function sampleSites(draw: Draw, signal?: AbortSignal): Promise<Sites> {
  const linesByFile = new Map<string, number[]>();
  for (let drawn = 0; drawn < SAMPLE_SIZE; drawn++) {
    const mutant = draw.next();
    // Yields to the event loop, so that Ctrl-C is noticed.
    await setImmediate();
    signal?.throwIfAborted();
    if (!mutant) break;
    linesByFile.set(mutant.file, [...(linesByFile.get(mutant.file) ?? []), mutant.lines[0]]);
  }
  const sorted = [...linesByFile].sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(sorted.map(([file, lines]) => [file, lines.sort((a, b) => a - b)]));
}
