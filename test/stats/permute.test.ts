import { expect, test } from "vitest";
import { permutationTest, type Stratum } from "../../src/stats/permute.ts";
import { seededRandom } from "../../src/stats/random.ts";
import type { Cluster } from "../../src/stats/rate.ts";

const flags = (text: string): Cluster[] => [...text].map((flag) => ({ count: Number(flag), of: 1 }));

test("one task of yes-or-no attempts gives Fisher's exact p", () => {
  // The lady tasting tea: 34 of the 70 splits are as uneven as 3 to 1.
  const { difference, p, minP } = permutationTest([{ a: flags("1000"), b: flags("1110") }], 1);
  expect(difference).toBe(0.5);
  expect(p).toBeCloseTo(34 / 70, 9);
  expect(minP).toBeCloseTo(2 / 70, 9);
});

test("five tasks of one trial cannot go below 1 in 16", () => {
  const strata = Array.from({ length: 5 }, () => ({ a: flags("1"), b: flags("0") }));
  expect(permutationTest(strata, 1)).toEqual({ difference: -1, p: 0.0625, minP: 0.0625 });
});

test("attempts that count nothing, and tasks that lack a side, are left out", () => {
  const strata = [{ a: [{ count: 0, of: 0 }], b: flags("11") }];
  expect(permutationTest(strata, 1)).toEqual({ difference: 0, p: 1, minP: 1 });
});

test("uneven tasks give the p that listing every split gives", () => {
  const random = seededRandom(3);
  const side = (): Cluster[] =>
    Array.from({ length: 1 + Math.floor(random() * 3) }, () => {
      const of = 1 + Math.floor(random() * 19);
      return { count: Math.floor(random() * (of + 1)), of };
    });
  for (let run = 0; run < 50; run++) {
    const strata = [0, 1, 2].map(() => ({ a: side(), b: side() }));
    const { p, minP } = permutationTest(strata, 1);
    expect(p).toBeCloseTo(listed(strata), 8);
    expect(minP).toBeLessThanOrEqual(listed(strata) + 1e-9);
  }
});

test("too many splits are sampled, the same way for the same seed", () => {
  // Ranks 1 to 24, where A's sum is 114: the exact two-sided Mann-Whitney p for U = 36 is 0.0387.
  const inA = [1, 2, 3, 4, 5, 6, 7, 8, 9, 22, 23, 24];
  const all = Array.from({ length: 24 }, (_, index) => ({ count: index + 1, of: 24 }));
  const strata = [{ a: all.filter((c) => inA.includes(c.count)), b: all.filter((c) => !inA.includes(c.count)) }];
  expect(permutationTest(strata, 1).p).toBeCloseTo(0.0387, 2);
  expect(permutationTest(strata, 1)).toEqual(permutationTest(strata, 1));
  expect(permutationTest(strata, 1).p).not.toBe(permutationTest(strata, 2).p);
});

test("a seed's sequence is that of SplitMix32, which stored runs depend on", () => {
  const random = seededRandom(1);
  expect([random(), random(), random()].map((value) => value * 2 ** 32)).toEqual([1580013426, 350525680, 3524174333]);
});

function listed(strata: Stratum[]): number {
  const rate = (side: readonly Cluster[]) => side.reduce((n, c) => n + c.count, 0) / side.reduce((n, c) => n + c.of, 0);
  let sums = [0];
  for (const { a, b } of strata) {
    const all = [...a, ...b];
    const differences = Array.from({ length: 2 ** all.length }, (_, mask) => all.filter((_, i) => (mask >> i) & 1))
      .filter((chosen) => chosen.length === a.length)
      .map((chosen) => rate(all.filter((attempt) => !chosen.includes(attempt))) - rate(chosen));
    sums = sums.flatMap((sum) => differences.map((difference) => sum + difference));
  }
  const observed = Math.abs(strata.reduce((sum, { a, b }) => sum + rate(b) - rate(a), 0));
  return sums.filter((sum) => Math.abs(sum) >= observed - 1e-11).length / sums.length;
}
