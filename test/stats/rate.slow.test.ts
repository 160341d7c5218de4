import { expect, test } from "vitest";
import { betaQuantile, tQuantile } from "../../src/stats/distributions.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { estimateRate } from "../../src/stats/rate.ts";
import { drawBeta, drawCluster, figure } from "../support/draws.ts";

// Expected quantiles and bounds come from scipy.stats (beta.ppf, t.ppf, binomtest).
test.each([
  [1, 12.706204736174694],
  [4, 2.7764451051977934],
  [29, 2.045229642132703],
  [1e7, 1.959964221767205],
])("the t quantile with %d degrees of freedom matches SciPy", (degrees, expected) => {
  expect(tQuantile(0.975, degrees)).toBeCloseTo(expected, 6);
  expect(tQuantile(0.025, degrees)).toBeCloseTo(-expected, 6);
});

test.each([
  [0.025, 3, 3, 0.14663279963467313],
  [0.975, 1.02, 0.3, 0.9999955523346756],
  [0.025, 0.4, 7, 1.0929243273211054e-5],
  [0.975, 3e5, 7e5, 0.3008985464949646],
])("the %d quantile of Beta(%d, %d) matches SciPy", (p, a, b, expected) => {
  expect(betaQuantile(p, a, b)).toBeCloseTo(expected, 9);
});

test.each([
  ["uneven clusters", "1/4 3/5 0/2 7/10 2/3", 0.243662, 0.818962],
  ["two clusters that disagree", "1/8 7/8", 0, 1],
  ["clusters so alike that the size is capped", "5/10 5/10 5/10 5/10 6/10", 0.374152, 0.663395],
  ["clusters that agree exactly", "5/10 5/10 5/10 5/10", 0.247675, 0.752325],
  ["fractional counts", "0.4/8 1.25/9 0.7/12", 0.009046, 0.271014],
  ["a million lines", "120000/400000 90000/350000 200000/500000 1000/9000", 0.198451, 0.476644],
  ["clusters of one", "1/1 0/1 1/1 0/1 1/1", 0.146633, 0.947255],
  ["one cluster", "4/8", 0.000386, 0.999614],
  ["none of n, where 0.025^(1/2) is 0.158114", "0/10 0/30", 0, 0.841886],
  ["n of n, with an empty cluster", "10/10 0/0 30/30", 0.158114, 1],
])("the interval is right for %s", (_name, text, low, high) => {
  const clusters = text.split(" ").map((pair) => {
    const [count = 0, of = 0] = pair.split("/").map(Number);
    return { count, of };
  });
  expect(estimateRate(clusters)).toMatchObject({ low, high });
});

test("the value is the exact pooled ratio", () => {
  expect(
    estimateRate([
      { count: 1, of: 1 },
      { count: 0, of: 2 },
    ]),
  ).toMatchObject({ count: 1, of: 3, value: 1 / 3 });
});

test("a rate over nothing has no value and no bounds", () => {
  const nothing = { count: 0, of: 0, value: null, low: null, high: null };
  expect(estimateRate([])).toEqual(nothing);
  expect(estimateRate([{ count: 0, of: 0 }])).toEqual(nothing);
});

test.each([
  [5, 2, 2],
  [30, 2, 2],
  [5, 0.3, 2.7],
  [30, 0.3, 2.7],
])("intervals over %d tasks with rates from Beta(%d, %d) hold the truth 92 times in 100", (tasks, a, b) => {
  const random = seededRandom(1);
  const truth = a / (a + b);
  const runs = 2000;
  for (const trials of [1, 3, 10, "1 to 10"] as const) {
    let covered = 0;
    for (let run = 0; run < runs; run++) {
      const clusters = Array.from({ length: tasks }, () =>
        drawCluster(random, drawBeta(random, a, b), trials === "1 to 10" ? 1 + Math.floor(random() * 10) : trials),
      );
      const { low, high } = estimateRate(clusters);
      if (low !== null && high !== null && low <= truth && truth <= high) covered++;
    }
    const name = `rate covered, ${tasks} tasks, ${trials} trials, Beta(${a}, ${b})`;
    expect.soft(figure(name, covered / runs), name).toBeGreaterThanOrEqual(0.92);
  }
});
