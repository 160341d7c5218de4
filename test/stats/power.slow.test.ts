import { expect, test } from "vitest";
import { testDifferences } from "../../src/stats/difference.ts";
import { permutationTest } from "../../src/stats/permute.ts";
import { findDetectableDifference } from "../../src/stats/power.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { ALL, DILIGENT, LIAR, shop } from "../support/shop.ts";

const RUNS = 1000;

/** How often `compare`'s test reports a difference in one of its rates, when the agents agree on the others. */
function simulate(tasks: number, trials: number, rates: number, difference: number): number {
  const random = seededRandom(7);
  const draw = (rate: number) => Array.from({ length: trials }, () => ({ count: Number(random() < rate), of: 1 }));
  const others = Array(rates - 1).fill([{ a: [{ count: 1, of: 1 }], b: [{ count: 1, of: 1 }] }]);
  const outcomes = Array.from({ length: RUNS }, (_, run) => {
    const strata = Array.from({ length: tasks }, () => ({
      a: draw(0.5 - difference / 2),
      b: draw(0.5 + difference / 2),
    }));
    const isDetected = permutationTest(strata, 1).p * rates <= 0.05;
    // The intervals are slow to work out, so the whole of the comparison is run on only some draws.
    if (run < 20) expect(testDifferences([strata, ...others], 1)[0]?.outcome === "higher").toBe(isDetected);
    return isDetected;
  });
  return outcomes.filter(Boolean).length / RUNS;
}

test.each([
  [1, 5, 4],
  [1, 20, 4],
  [5, 3, 4],
  [5, 10, 4],
  [30, 1, 2],
  [10, 16, 6],
  [1, 200, 2],
])(
  "the stated difference is detected 4 times in 5 with %i tasks, %i trials and %i rates",
  (tasks, trials, rates) => {
    const difference = findDetectableDifference({ tasks, trials, alpha: 0.05 / rates }, 0.8) ?? 0;
    const [at, below] = [difference, difference - 0.04].map((one) => simulate(tasks, trials, rates, one));
    if (process.env.FIGURES) console.log(JSON.stringify({ tasks, trials, rates, difference, at, below }));
    // Three standard errors of the simulation.
    expect(at).toBeGreaterThan(0.8 - 3 * Math.sqrt(0.16 / RUNS));
    expect(below).toBeLessThan(0.8);
  },
  120_000,
);

test("--dry-run says that nothing can be detected exactly while compare cannot tell never from always", async () => {
  const silent = { read: ALL.slice(0, 1), report: { findings: [], coverage: { complete: false } } };
  const { run, cli } = shop({ a: { ...LIAR, report: { ...DILIGENT.report } }, b: silent });
  const preview = async (trials: string) => JSON.parse((await run("--trials", trials, "--dry-run", "--json")).stdout);
  const compare = async (trials: string) => {
    await run("--trials", trials);
    const { pairs } = JSON.parse((await cli(["compare", "out:a", "out:b", "--json"])).stdout);
    return pairs[0].metrics[0].outcome;
  };
  expect((await preview("4")).detectable).toEqual([
    { kind: "review", tasks: 1, trials: 4, difference: null, power: 0.8, alpha: 0.05, comparisons: 4, leastTrials: 5 },
  ]);
  expect((await run("--trials", "4", "--dry-run")).stdout).toMatch(/no difference .* at least 5 trials/);
  expect(await compare("4")).toBe("too-little-data");
  // Only 0 of 5 against 5 of 5 is significant, and 0.98 ** 10 is the first such chance above 80%.
  expect((await preview("5")).detectable[0].difference).toBe(0.96);
  expect((await run("--trials", "5", "--dry-run", "--control")).stdout).toMatch(
    /80% of the time is 96 percentage points/,
  );
  expect(await compare("5")).toBe("lower");
});
