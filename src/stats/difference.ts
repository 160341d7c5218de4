import { normalQuantile, tQuantile } from "./distributions.ts";
import { leastP, pairedStrata, permutationTest, pooled, pooledRatio, type Stratum } from "./permute.ts";
import type { Cluster } from "./rate.ts";

export const ALPHA = 0.05;

/** The difference that `Difference.trialsToDetect` is worked out for, and the chance of detecting it. */
export const TARGET = { difference: 0.2, power: 0.8 };

/** `higher` and `lower` say where B stands against A. With `too-little-data`, no result at all could have been significant. */
export type Outcome = "higher" | "lower" | "not-detected" | "too-little-data" | "no-data";

/** B minus A, averaged over tasks. With no task that has data on both sides, every figure is `null`. */
export interface Difference {
  outcome: Outcome;
  difference: number | null;
  /** The interval leaves out 0 exactly when `adjustedP` is at most ALPHA. */
  low: number | null;
  high: number | null;
  p: number | null;
  adjustedP: number | null;
  minP: number | null;
  /** The fewest trials of each task at which any result could be significant. */
  leastTrials: number | null;
  /** Trials of each task that detect TARGET even at the noisiest rate, 50%. */
  trialsToDetect: number | null;
}

const NO_DATA: Difference = {
  outcome: "no-data",
  difference: null,
  low: null,
  high: null,
  p: null,
  adjustedP: null,
  minP: null,
  leastTrials: null,
  trialsToDetect: null,
};

/** Tests several comparisons together, so that the chance of any false alarm among them is at most ALPHA. */
export function testDifferences(family: readonly (readonly Stratum[])[], seed: number): Difference[] {
  const members = family.map(pairedStrata).map((strata) => ({ strata, ...permutationTest(strata, seed) }));
  const ps = members.flatMap(({ strata, p }) => (strata.length > 0 ? p : [])).sort((a, b) => a - b);
  const alpha = ALPHA / ps.length;
  return members.map(({ strata, difference, p, minP }) => {
    if (strata.length === 0) return NO_DATA;
    const adjustedP = holmAdjust(p, ps);
    const [low, high] = reconcileWithTest(computeInterval(strata, difference, alpha), difference, adjustedP);
    const unproven = minP > alpha ? "too-little-data" : "not-detected";
    const outcome = adjustedP > ALPHA ? unproven : difference > 0 ? "higher" : "lower";
    return { outcome, difference, low, high, p, adjustedP, minP, ...countTrialsNeeded(strata.length, alpha) };
  });
}

function holmAdjust(p: number, ascending: number[]): number {
  const steps = ascending.map((other, rank) => (other <= p ? other * (ascending.length - rank) : 0));
  return Math.min(1, Math.max(...steps));
}

/** A t interval with Agresti and Caffo's added successes and failures, which keep it wide when trials agree. */
function computeInterval(strata: Stratum[], difference: number, alpha: number): [number, number] {
  const added = normalQuantile(1 - alpha / 2) ** 2 / 4;
  const sideOf = (side: "a" | "b") =>
    estimateSide(
      strata.map((stratum) => stratum[side]),
      added,
    );
  const [a, b] = [sideOf("a"), sideOf("b")];
  const half = tQuantile(1 - alpha / 2, a.degrees + b.degrees) * Math.sqrt(a.variance + b.variance);
  const centre = b.mean - a.mean;
  return [Math.max(-1, Math.min(difference, centre - half)), Math.min(1, Math.max(difference, centre + half))];
}

/** One side's mean over tasks. The tasks are fixed, so only the spread within each one is noise. */
function estimateSide(tasks: (readonly Cluster[])[], added: number) {
  const average = (take: (attempts: readonly Cluster[]) => number): number =>
    tasks.reduce((sum, attempts) => sum + take(attempts), 0) / tasks.length;
  const raw = average(pooledRatio);
  // One attempt shows no spread, so it gets the largest variance that the side's rate allows.
  const spread =
    average((attempts) => (attempts.length > 1 ? ratioVariance(attempts) : raw * (1 - raw))) / tasks.length;
  const size = tasks.length / average(({ length }) => 1 / length);
  const mean = (size * raw + added) / (size + 2 * added);
  return {
    mean,
    variance: (size ** 2 * spread + added * (mean ** 2 + (1 - mean) ** 2)) / (size + 2 * added) ** 2,
    degrees: tasks.length * average(({ length }) => Math.max(1, length - 1)),
  };
}

/** The variance of the attempts' pooled ratio, by linearisation. */
function ratioVariance(attempts: readonly Cluster[]): number {
  const total = pooled(attempts);
  const ratio = total.count / total.of;
  const squares = attempts.reduce((sum, { count, of }) => sum + ((count - ratio * of) / total.of) ** 2, 0);
  return (squares * attempts.length) / (attempts.length - 1);
}

/** Moves a bound so that the interval holds 0 exactly when the test is not significant. Only the test is exact. */
function reconcileWithTest([low, high]: [number, number], difference: number, p: number): [number, number] {
  if (p > ALPHA) return [Math.min(low, 0), Math.max(high, 0)];
  if (low > 0 || high < 0) return [low, high];
  // Miettinen's test-based limit, kept off 0 where p is exactly ALPHA.
  const near = difference * Math.max(1e-3, 1 - normalQuantile(1 - ALPHA / 2) / normalQuantile(1 - p / 2));
  return difference > 0 ? [near, high] : [low, near];
}

export function countTrialsNeeded(tasks: number, alpha: number): Record<"leastTrials" | "trialsToDetect", number> {
  let leastTrials = 1;
  while (leastP(Array(tasks).fill([leastTrials, leastTrials])) > alpha) leastTrials++;
  const z = normalQuantile(1 - alpha / 2) + normalQuantile(TARGET.power);
  // The second term is the continuity correction, as an exact test needs more than the normal curve says.
  const attempts = (z / TARGET.difference) ** 2 / 2 + 2 / TARGET.difference;
  return { leastTrials, trialsToDetect: Math.max(leastTrials, Math.ceil(attempts / tasks)) };
}
