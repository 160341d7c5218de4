import { betaQuantile, tQuantile } from "./distributions.ts";
import { sum } from "./sum.ts";

/** A ratio with its 95% interval. A rate over nothing has no value and no bounds. */
export interface Rate {
  count: number;
  of: number;
  value: number | null;
  low: number | null;
  high: number | null;
}

/** Observations that are not independent of each other, such as the trials of one task. */
export interface Cluster {
  count: number;
  of: number;
}

/** One observation as a cluster, which is empty if the value is missing. */
export function toCluster(value: number | boolean | null): Cluster {
  return { count: Number(value), of: value === null ? 0 : 1 };
}

const TAIL = 0.025;

/** The pooled ratio, with a Korn–Graubard interval: Clopper–Pearson at the clusters' effective sample size. */
export function estimateRate(clusters: readonly Cluster[]): Rate {
  const used = clusters.filter((cluster) => cluster.of > 0);
  const count = sum(used.map((cluster) => cluster.count));
  const of = sum(used.map((cluster) => cluster.of));
  if (of === 0) return { count, of, value: null, low: null, high: null };
  const value = count / of;
  const size = effectiveSize(used, value, of);
  const low = value <= 0 ? 0 : betaQuantile(TAIL, size * value, size * (1 - value) + 1);
  const high = value >= 1 ? 1 : betaQuantile(1 - TAIL, size * value + 1, size * (1 - value));
  return { count, of, value, low: rounded(low), high: rounded(high) };
}

function effectiveSize(clusters: readonly Cluster[], value: number, total: number): number {
  const k = clusters.length;
  // Nothing here shows how alike a cluster's members are, so each cluster counts as one observation.
  if (k === 1 || value <= 0 || value >= 1) return k;
  // Clusters of one are a plain binomial sample, for which Clopper–Pearson is exact.
  if (total <= k) return k;
  const adjustment = (tQuantile(1 - TAIL, total - 1) / tQuantile(1 - TAIL, k - 1)) ** 2;
  const variance = (k / (k - 1)) * sum(clusters.map(({ count, of }) => ((count - value * of) / total) ** 2));
  // Clusters that agree exactly, but for rounding, do so by luck: assume the variance of independent observations.
  if (variance < 1e-24) return Math.max(k, total * adjustment);
  return Math.min(total, ((value * (1 - value)) / variance) * adjustment);
}

function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}
