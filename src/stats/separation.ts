import { countEach } from "../input/group.ts";
import { type Bounds, bootstrapShare, boundsAt } from "./bootstrap.ts";

export interface Observation {
  value: number;
  positive: boolean;
}

/**
 * The chance that a positive's value exceeds a negative's, ties half, with an interval over the clusters. `p` is the
 * two-sided Mann–Whitney test with tie and continuity corrections, which takes the observations as independent.
 */
export function measureSeparation(
  all: readonly (readonly Observation[])[],
): { auc: number | null; p: number | null } & Bounds {
  const clusters = all.filter((cluster) => cluster.length > 0);
  const levels = [...new Set(clusters.flat().map((one) => one.value))].sort((a, b) => a - b);
  const ranks = new Map(levels.map((level, rank) => [level, rank]));
  // Each distinct value has two bins: one for its negatives, then one for its positives.
  const bins = clusters.map((cluster) =>
    countEach(cluster.map((one) => 2 * (ranks.get(one.value) ?? 0) + Number(one.positive))),
  );
  const tally = (draws: Uint32Array): Tally => {
    const counts = new Float64Array(2 * levels.length);
    for (let at = 0; at < bins.length; at++) {
      for (const [bin, size] of bins[at] ?? []) (counts[bin] as number) += size * (draws[at] as number);
    }
    return tallyBins(counts);
  };
  const whole = tally(new Uint32Array(clusters.length).fill(1));
  const auc = computeAuc(whole);
  if (auc === null) return { auc, p: null, low: null, high: null };
  const p = mannWhitneyP(whole);
  // Resampling cannot show how much a group varies when it comes from one cluster.
  const fewest = Math.min(
    ...[true, false].map((positive) => clusters.filter((some) => some.some((one) => one.positive === positive)).length),
  );
  if (fewest < 2) return { auc, p, low: null, high: null };
  if (auc === 0 || auc === 1 || p === null) return { auc, p, ...boundsAt(auc, fewest) };
  return { auc, p, ...bootstrapShare(clusters.length, (draws) => computeAuc(tally(draws))) };
}

interface Tally {
  u: number;
  positives: number;
  negatives: number;
  /** The sum of t³ − t over groups of t equal values. */
  ties: number;
}

function tallyBins(counts: Float64Array): Tally {
  const tally = { u: 0, positives: 0, negatives: 0, ties: 0 };
  for (let at = 0; at < counts.length; at += 2) {
    const negatives = counts[at] as number;
    const positives = counts[at + 1] as number;
    const tied = negatives + positives;
    tally.u += positives * (tally.negatives + negatives / 2);
    tally.positives += positives;
    tally.negatives += negatives;
    tally.ties += tied * tied * tied - tied;
  }
  return tally;
}

function computeAuc({ u, positives, negatives }: Tally): number | null {
  return positives === 0 || negatives === 0 ? null : u / (positives * negatives);
}

function mannWhitneyP({ u, positives, negatives, ties }: Tally): number | null {
  const n = positives + negatives;
  const variance = (positives * negatives * (n * n * n - n - ties)) / (12 * n * (n - 1));
  if (variance <= 0) return null;
  const distance = Math.max(0, Math.abs(u - (positives * negatives) / 2) - 0.5);
  return erfc(distance / Math.sqrt(2 * variance));
}

/** For x ≥ 0: a series near 0, and a continued fraction in the tail, where the series would lose its digits. */
function erfc(x: number): number {
  const density = Math.exp(-x * x) / Math.sqrt(Math.PI);
  let folded = x;
  if (x < 2) {
    for (let k = 60; k >= 1; k--) folded = x + (folded * 2 * x * x) / (2 * k + 1);
    return 1 - 2 * density * folded;
  }
  for (let k = 200; k >= 1; k--) folded = x + k / 2 / folded;
  return density / folded;
}
