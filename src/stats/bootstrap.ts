import { betaQuantile, tQuantile } from "./distributions.ts";
import { DEFAULT_SEED, seededRandom } from "./random.ts";
import type { Cluster } from "./rate.ts";

export const RESAMPLES = 1000;

export interface Bounds {
  low: number | null;
  high: number | null;
}

/**
 * A 95% interval for a share, from a seeded bootstrap over whole clusters. `statistic` is told how often each cluster
 * was drawn. As in Korn–Graubard, the resampled variance gives an effective sample size, and Clopper–Pearson the bounds
 * at that size. Plain percentiles are too narrow with few clusters, and have no width when all clusters agree.
 */
export function bootstrapShare(clusters: number, statistic: (draws: Uint32Array) => number | null): Bounds {
  const draws = new Uint32Array(clusters).fill(1);
  const value = statistic(draws);
  if (value === null || clusters < 2) return { low: null, high: null };
  const random = seededRandom(DEFAULT_SEED);
  let squares = 0;
  let defined = 0;
  for (let round = 0; round < RESAMPLES; round++) {
    draws.fill(0);
    for (let draw = 0; draw < clusters; draw++) (draws[Math.floor(random() * clusters)] as number)++;
    const resampled = statistic(draws);
    if (resampled === null) continue;
    squares += (resampled - value) ** 2;
    defined++;
  }
  const variance = (squares / defined) * (clusters / (clusters - 1)) * (tQuantile(0.975, clusters - 1) / 1.959964) ** 2;
  return boundsAt(value, variance > 1e-18 ? (value * (1 - value)) / variance : clusters);
}

/** The mean of values between 0 and 1, each cluster giving its sum as `count` and its size as `of`. */
export function clusteredMean(all: readonly Cluster[]): Bounds & { value: number | null } {
  const clusters = all.filter((cluster) => cluster.of > 0);
  const mean = (draws: Uint32Array): number | null => {
    let count = 0;
    let of = 0;
    for (let at = 0; at < clusters.length; at++) {
      count += (draws[at] as number) * (clusters[at] as Cluster).count;
      of += (draws[at] as number) * (clusters[at] as Cluster).of;
    }
    return of === 0 ? null : count / of;
  };
  return { value: mean(new Uint32Array(clusters.length).fill(1)), ...bootstrapShare(clusters.length, mean) };
}

/** Clopper–Pearson bounds for a share seen in `size` independent observations. */
export function boundsAt(value: number, size: number): Bounds {
  const n = Math.min(1e6, Math.max(1, size));
  const low = value <= 0 ? 0 : betaQuantile(0.025, n * value, n * (1 - value) + 1);
  const high = value >= 1 ? 1 : betaQuantile(0.975, n * value + 1, n * (1 - value));
  return { low: Math.round(low * 1e6) / 1e6, high: Math.round(high * 1e6) / 1e6 };
}
