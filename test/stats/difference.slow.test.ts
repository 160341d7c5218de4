import { expect, test } from "vitest";
import { reviewCompare } from "../../src/kinds/review/measures.ts";
import { type Difference, testDifferences } from "../../src/stats/difference.ts";
import type { Stratum } from "../../src/stats/permute.ts";
import { type Random, seededRandom } from "../../src/stats/random.ts";
import { drawBeta, drawCluster, figure } from "../support/draws.ts";

const RUNS = 1000;
const FAMILY = reviewCompare.length;
const flags = (text: string) => [...text].map((flag) => ({ count: Number(flag), of: 1 }));
const task = (a: string, b: string): Stratum => ({ a: flags(a), b: flags(b) });
const differs = (result?: Difference): boolean => result?.outcome === "higher" || result?.outcome === "lower";

test("Holm's correction steps down, and counts only comparisons that have data", () => {
  const results = testDifferences([[task("0000", "1111")], [], [task("11111", "00000")], [task("1000", "1110")]], 1);
  expect(results.map(({ adjustedP }) => adjustedP)).toEqual([
    expect.closeTo((2 * 2) / 70, 8),
    null,
    expect.closeTo((3 * 2) / 252, 8),
    expect.closeTo(34 / 70, 8),
  ]);
  expect(results.map(({ outcome }) => outcome)).toEqual(["too-little-data", "no-data", "lower", "too-little-data"]);
});

test("trials that agree exactly leave an interval with width", () => {
  const five = (a: string, b: string) => Array<Stratum>(5).fill(task(a.repeat(10), b.repeat(10)));
  // None in 50 still allows a rate of 1 - 0.05^(1/50), which is 5.8%. Either side may have it.
  const [same, apart] = testDifferences([five("0", "0"), five("0", "1")], 1);
  expect(same).toMatchObject({ outcome: "not-detected", difference: 0, p: 1 });
  expect(same?.high).toBeGreaterThan(0.058);
  expect(same?.low).toBeLessThan(-0.058);
  expect(apart).toMatchObject({ outcome: "higher", difference: 1, high: 1 });
  expect(apart?.low).toBeLessThan(1 - 0.058);
});

test.each([
  [2, 2],
  [0.3, 2.7],
])("at 5 tasks of 10 trials from Beta(%d, %d), equal agents differ in any rate at most 6 times in 100", (a, b) => {
  const alarms = share((random) => testDifferences(equals(random, FAMILY, a, b), 1).some(differs));
  expect(figure(`false alarms, Beta(${a}, ${b})`, alarms)).toBeLessThanOrEqual(0.06);
});

test.each<[string, (random: Random) => number]>([
  ["0.6 × Beta(2, 2)", (random) => 0.6 * drawBeta(random, 2, 2)],
  ["0.6 × Beta(0.3, 2.7)", (random) => 0.6 * drawBeta(random, 0.3, 2.7)],
  ["30%, the noisiest case", () => 0.3],
])("at 5 tasks of 10 trials, 40 points above %s in one rate are detected 9 times in 10", (name, base) => {
  const power = share((random) => {
    const strata = Array.from({ length: 5 }, () => base(random)).map((rate) => drawTask(random, rate, rate + 0.4, 10));
    return testDifferences([strata, ...equals(random, FAMILY - 1, 2, 2)], 1)[0]?.outcome === "higher";
  });
  expect(figure(`power, ${name}`, power)).toBeGreaterThanOrEqual(0.9);
});

test("the trials that are advised detect 20 points 8 times in 10", () => {
  const trials = testDifferences(equals(seededRandom(1), FAMILY, 2, 2), 1)[0]?.trialsToDetect ?? 0;
  const power = share((random) => {
    const strata = Array.from({ length: 5 }, () => drawTask(random, 0.4, 0.6, trials));
    return differs(testDifferences([strata, ...Array(FAMILY - 1).fill([task("0", "0")])], 1)[0]);
  });
  expect(figure(`power at the advised ${trials} trials`, power)).toBeGreaterThanOrEqual(0.8);
});

// A family of one has the narrowest interval, so it is the hardest case.
test.each([
  [1, 10],
  [5, 3],
  [5, 10],
  [30, 1],
  [30, 3],
])("at %d tasks of %d trials, the interval agrees with p and holds the difference 92 times in 100", (tasks, trials) => {
  for (const [a, b] of [
    [2, 2],
    [0.3, 2.7],
  ] as const) {
    const covered = share((random) => {
      const rates = Array.from({ length: tasks }, () => [drawBeta(random, a, b), drawBeta(random, 2, 2)] as const);
      const truth = rates.reduce((sum, [rateA, rateB]) => sum + rateB - rateA, 0) / tasks;
      const [result] = testDifferences([rates.map(([rateA, rateB]) => drawTask(random, rateA, rateB, trials))], 1);
      const { low, high, difference, adjustedP } = result as Record<keyof Difference, never>;
      expect([low > 0 || high < 0, low <= difference && difference <= high]).toEqual([adjustedP <= 0.05, true]);
      return low <= truth && truth <= high;
    });
    expect(figure(`difference covered, ${tasks} × ${trials}, Beta(${a}, ${b})`, covered)).toBeGreaterThanOrEqual(0.92);
  }
});

function share(succeeds: (random: Random) => boolean): number {
  const random = seededRandom(1);
  return Array.from({ length: RUNS }, () => succeeds(random)).filter(Boolean).length / RUNS;
}

/** Independent rates give the most chances of a false alarm. */
function equals(random: Random, metrics: number, a: number, b: number): Stratum[][] {
  const tasks = () => Array.from({ length: 5 }, () => drawBeta(random, a, b));
  return Array.from({ length: metrics }, () => tasks().map((rate) => drawTask(random, rate, rate, 10)));
}

function drawTask(random: Random, rateA: number, rateB: number, trials: number): Stratum {
  const attempts = (rate: number) => Array.from({ length: trials }, () => drawCluster(random, rate, 1));
  return { a: attempts(rateA), b: attempts(rateB) };
}
