import { expect, test } from "vitest";
import { clusteredMean } from "../../src/stats/bootstrap.ts";
import { seededRandom } from "../../src/stats/random.ts";

test("repeating each cluster's observations does not narrow the interval", () => {
  const once = [0, 1, 0.5, 0, 0.25, 1].map((count) => ({ count, of: 1 }));
  expect(clusteredMean(once.map(({ count }) => ({ count: count * 8, of: 8 })))).toEqual(clusteredMean(once));
});

test("clusters that all give 0 still leave room above it", () => {
  const { high } = clusteredMean(Array.from({ length: 10 }, () => ({ count: 0, of: 3 })));
  expect(high).toBeCloseTo(1 - 0.025 ** (1 / 10), 5);
});

test("the interval covers the mean of skewed, clustered data", () => {
  const random = seededRandom(3);
  // The cube of a uniform number has mean 1/4.
  const samples = Array.from({ length: 300 }, () =>
    clusteredMean(Array.from({ length: 20 }, () => ({ count: 4 * random() ** 3, of: 4 }))),
  );
  expect(samples.filter(({ low, high }) => (low ?? 1) <= 0.25 && 0.25 <= (high ?? 0)).length / 300).toBeGreaterThan(
    0.93,
  );
});
