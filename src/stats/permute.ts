import { randomAt } from "./random.ts";
import type { Cluster } from "./rate.ts";
import { sum } from "./sum.ts";

/** One task: the attempts of each side. */
export interface Stratum {
  a: readonly Cluster[];
  b: readonly Cluster[];
}

export interface Permutation {
  /** B's rate minus A's, averaged over tasks. 0, with a `p` of 1, when no task has data on both sides. */
  difference: number;
  /** Two-sided. */
  p: number;
  /** The least `p` that these numbers of attempts could give. */
  minP: number;
}

/** Each difference, in units of 1/SCALE, with its probability. */
type Distribution = Map<number, number>;

/** One task's attempts, in typed arrays because a test moves them millions of times. `size` is how many A has. */
interface Deck {
  counts: Float64Array;
  ofs: Float64Array;
  size: number;
  total: Cluster;
}

/** A multiple of 1 to 16, so that the usual fractions are whole and equal sums merge. */
const SCALE = 720720 * 4096;
const MAX_SPLITS = 20_000;
const MAX_PRODUCTS = 500_000;
const DRAWS = 19_999;

/** Permutes attempts within tasks: exactly while that is cheap, else by draws from `seed`. */
export function permutationTest(strata: readonly Stratum[], seed: number): Permutation {
  const used = pairedStrata(strata);
  if (used.length === 0) return { difference: 0, p: 1, minP: 1 };
  const total = used.reduce((sum, { a, b }) => sum + pooledRatio(b) - pooledRatio(a), 0);
  // The slack covers rounding, so that a tie counts as a tie.
  const threshold = Math.abs(total) * SCALE - used.length;
  const minP = leastP(used.map(({ a, b }) => [a.length, b.length]));
  const p = threshold <= 0 ? 1 : (exactP(used, threshold) ?? sampledP(used, threshold, seed));
  return { difference: threshold <= 0 ? 0 : total / used.length, p: Math.max(minP, Math.min(1, roundP(p))), minP };
}

/** The least two-sided p for tasks with these numbers of attempts a side. */
export function leastP(sizes: readonly (readonly [number, number])[]): number {
  // With equal sides, the mirror image of the most extreme split is just as extreme.
  const extremes = sizes.every(([a, b]) => a === b) ? 2 : 1;
  return Math.min(1, roundP(sizes.reduce((p, [a, b]) => p * Math.exp(-logChoose(a + b, a)), extremes)));
}

/** Leaves out attempts whose denominator is 0, and then tasks with no attempt on one side. */
export function pairedStrata(strata: readonly Stratum[]): Stratum[] {
  return strata
    .map(({ a, b }) => ({ a: a.filter(({ of }) => of > 0), b: b.filter(({ of }) => of > 0) }))
    .filter(({ a, b }) => a.length > 0 && b.length > 0);
}

export function pooled(clusters: readonly Cluster[]): Cluster {
  const sum = { count: 0, of: 0 };
  for (const { count, of } of clusters) {
    sum.count += count;
    sum.of += of;
  }
  return sum;
}

export function pooledRatio(clusters: readonly Cluster[]): number {
  const { count, of } = pooled(clusters);
  return count / of;
}

/** The chance of a difference of at least `threshold` either way, or undefined if that is too costly to work out. */
function exactP(strata: Stratum[], threshold: number): number | undefined {
  let sums: Distribution = new Map([[0, 1]]);
  let products = 0;
  for (const stratum of strata) {
    const splits = enumerateSplits(stratum);
    products += sums.size * (splits?.size ?? 0);
    if (!splits || products > MAX_PRODUCTS) return undefined;
    const next: Distribution = new Map();
    for (const [sum, p] of sums) for (const [value, q] of splits) add(next, sum + value, p * q);
    sums = next;
  }
  return [...sums].reduce((tail, [sum, p]) => (Math.abs(sum) >= threshold ? tail + p : tail), 0);
}

/**
 * The distribution of one task's difference over all ways to split its attempts between A and B, or undefined if there
 * are too many. Equal attempts are interchangeable, so only how many of each go to A matters.
 */
function enumerateSplits({ a, b }: Stratum): Distribution | undefined {
  const all = [...a, ...b];
  const alike = new Map<string, Cluster & { times: number }>();
  for (const { count, of } of all) {
    const key = `${count}/${of}`;
    alike.set(key, { count, of, times: (alike.get(key)?.times ?? 0) + 1 });
  }
  const groups = [...alike.values()];
  if (groups.length > 200) return undefined;
  const total = pooled(all);
  const splits: Distribution = new Map();
  let visited = 0;
  const deal = (index: number, wanted: number, left: number, count: number, of: number, logP: number): void => {
    const group = groups[index];
    if (!group) {
      visited++;
      add(splits, Math.round(((total.count - count) / (total.of - of) - count / of) * SCALE), Math.exp(logP));
      return;
    }
    const rest = left - group.times;
    for (let n = Math.max(0, wanted - rest); n <= Math.min(wanted, group.times) && visited <= MAX_SPLITS; n++) {
      deal(index + 1, wanted - n, rest, count + n * group.count, of + n * group.of, logP + logChoose(group.times, n));
    }
  };
  deal(0, a.length, all.length, 0, 0, -logChoose(all.length, a.length));
  return visited <= MAX_SPLITS ? splits : undefined;
}

function sampledP(strata: Stratum[], threshold: number, seed: number): number {
  const decks = strata.map(makeDeck);
  const numbersPerDraw = sum(decks.map(({ size }) => size));
  let extreme = 0;
  for (let draw = 0; draw < DRAWS; draw++) {
    let position = draw * numbersPerDraw;
    let difference = 0;
    for (const deck of decks) {
      difference += drawSplit(deck, seed, position);
      position += deck.size;
    }
    if (Math.abs(difference) * SCALE >= threshold) extreme++;
  }
  // The observed split counts as a draw, which keeps the test valid.
  return (extreme + 1) / (DRAWS + 1);
}

function makeDeck({ a, b }: Stratum): Deck {
  const all = [...a, ...b];
  return {
    counts: Float64Array.from(all, ({ count }) => count),
    ofs: Float64Array.from(all, ({ of }) => of),
    size: a.length,
    total: pooled(all),
  };
}

/** Shuffles `size` attempts to the front for A, with the seed's numbers from `position` on, and gives B's rate minus A's. */
function drawSplit({ counts, ofs, size, total }: Deck, seed: number, position: number): number {
  let count = 0;
  let of = 0;
  for (let i = 0; i < size; i++) {
    const j = i + ((randomAt(seed, position + i) * (counts.length - i)) | 0);
    const drawnCount = counts[j] as number;
    const drawnOf = ofs[j] as number;
    counts[j] = counts[i] as number;
    ofs[j] = ofs[i] as number;
    counts[i] = drawnCount;
    ofs[i] = drawnOf;
    count += drawnCount;
    of += drawnOf;
  }
  return (total.count - count) / (total.of - of) - count / of;
}

function add(distribution: Distribution, value: number, p: number): void {
  distribution.set(value, (distribution.get(value) ?? 0) + p);
}

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let i = 1; i <= Math.min(k, n - k); i++) sum += Math.log((n - i + 1) / i);
  return sum;
}

/** Drops rounding noise, so that an exact 0.05 is not just above 0.05. */
function roundP(p: number): number {
  return Number(p.toPrecision(10));
}
