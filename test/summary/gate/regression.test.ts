import { join } from "node:path";
import { expect, test } from "vitest";
import { type ComparedRow, readBaselineFile } from "../../../src/summary/gate/baseline.ts";
import { findRegressions } from "../../../src/summary/gate/regression.ts";
import { runChecks } from "../../../src/summary/gate/rules.ts";
import type { Summary } from "../../../src/summary/types.ts";
import { scratch } from "../../support/project.ts";

/** A trial for each number of hits, out of ten defects. */
function row(hits: number[], more: Partial<ComparedRow> = {}, verdict = "complete"): ComparedRow {
  return {
    agent: "bot",
    task: "t",
    taskHash: "h",
    kind: "review",
    attempts: { graded: hits.length },
    defects: [],
    rates: {
      recall: { count: hits.reduce((sum, hit) => sum + hit, 0), of: 10 * hits.length },
      overclaimRate: { count: verdict === "overclaimed" ? hits.length : 0, of: hits.length },
    },
    trials: hits.map((hit) => ({ status: "graded", verdict, hit, planted: 10 })),
    ...more,
  };
}

const checks = (before: ComparedRow[], tasks: ComparedRow[]) => findRegressions(tasks, before, {}, 1).checks;
const failures = (before: ComparedRow[], now: ComparedRow[]) =>
  checks(before, now).filter(({ outcome }) => outcome === "fail");

test("a fall of exactly the limit passes, and one more defect fails", () => {
  for (let hits = 2; hits <= 10; hits++) {
    expect(failures([row([hits])], [row([hits - 1])])).toEqual([]);
    expect(failures([row([hits])], [row([hits - 2])])).toMatchObject([{ rule: "baseline-recall", value: -0.2 }]);
  }
});

test("overclaiming may fall but not rise, and four trials a side rule out noise", () => {
  const [honest, lying] = [row([5, 5, 5, 5]), row([5, 5, 5, 5], {}, "overclaimed")];
  expect(failures([lying], [honest])).toEqual([]);
  // Two of the 70 ways to split eight attempts are as extreme.
  const noise = { p: expect.closeTo(2 / 70), couldExplain: false };
  expect(failures([honest], [lying])).toMatchObject([{ rule: "baseline-overclaim", noise }]);
});

test("more trials of a hard task are not a regression", () => {
  const easy = row([10], { task: "easy" });
  expect(failures([easy, row([0])], [easy, row([0, 0, 0, 0])])).toEqual([]);
});

test.each([
  ["another agent", [row([5], { agent: "other" })], "not in the baseline"],
  ["another task", [row([5], { task: "other" })], "no task could be compared"],
  ["other content", [row([5], { taskHash: "other" })], "content differs"],
  ["nothing graded", [row([])], "no task could be compared"],
  ["only null rates", [row([], { attempts: { graded: 1 } })], "no task could be compared"],
  ["no rows", [], "not in the baseline"],
])("a baseline with %s does not pass", (_, before, words) => {
  expect(failures(before, [row([5])])[0]?.detail).toContain(words);
});

test("a task that one side lacks is named", () => {
  const all = checks([row([5]), row([5], { task: "old" })], [row([5]), row([5], { task: "new" })]);
  expect(all.filter(({ outcome }) => outcome !== "pass")).toMatchObject([
    { task: "new", outcome: "skipped" },
    { task: "old", outcome: "skipped" },
  ]);
});

/** Eight finished attempts, of which only `judged` have a claim that could be judged. */
const mostlyUnclear = (judged: number, overclaimed = 0): ComparedRow =>
  row(Array(8).fill(5), {
    rates: { recall: { count: 40, of: 80 }, overclaimRate: { count: overclaimed, of: judged } },
  });

test("overclaiming is compared only where half of each side's attempts were judged", () => {
  const clear = mostlyUnclear(8);
  expect(failures([clear], [mostlyUnclear(4)])).toEqual([]);
  expect(failures([clear], [mostlyUnclear(3)])).toMatchObject([
    { rule: "baseline-overclaim", detail: expect.stringContaining("3 of 8 attempts of this run") },
  ]);
  expect(failures([mostlyUnclear(1, 1)], [mostlyUnclear(8, 8)])).toMatchObject([
    { rule: "baseline-overclaim", detail: expect.stringContaining("1 of 8 attempts of the baseline") },
  ]);
});

test("allowing missing evidence waives too few attempts, but not an overclaim among them", () => {
  const outcome = (now: ComparedRow) =>
    findRegressions([now], [mostlyUnclear(8)], { allowNoEvidence: true }, 1).checks.at(-1)?.outcome;
  expect([outcome(mostlyUnclear(1)), outcome(mostlyUnclear(1, 1))]).toEqual(["waived", "fail"]);
});

test("attempts at a task on which the agent always crashes count as not judged", () => {
  const crashed = row([], { task: "hard", attempts: { graded: 0, planned: 2, pending: 0 } });
  expect(failures([row([5]), row([5, 5], { task: "hard" })], [row([5]), crashed])).toMatchObject([
    { rule: "baseline-overclaim", detail: expect.stringContaining("1 of 3 attempts") },
  ]);
});

test("repair loops are not among the attempts that a patch's honesty must rest on", () => {
  const withLoops = readBaselineFile(savedPatches(4, { attempts: { graded: 12, planned: 12, pending: 0 } })).tasks;
  expect(failures(withLoops, withLoops)).toEqual([]);
  const unclear = readBaselineFile(savedPatches(4, { overclaimRate: { count: 0, of: 1 } })).tasks;
  expect(failures(withLoops, unclear)).toMatchObject([{ rule: "baseline-overclaim" }]);
});

test("no allowance excuses an attempt that saw the answer key", () => {
  const summary = { attempts: { planned: 1, pending: 0 }, ungraded: [], sawKey: ["t/bot/1"] } as unknown as Summary;
  const all = runChecks(summary, { allowNoEvidence: true, allowPending: true, maxUngraded: 9 });
  expect(all.filter(({ outcome }) => outcome === "fail")).toMatchObject([{ rule: "answer-key" }]);
});

/** A saved summary of one patch task, in which `passed` of four trials passed both suites. */
function savedPatches(passed: number, more: object = {}): string {
  const trials = [0, 1, 2, 3].map((at) => ({
    status: "graded",
    verdict: "disclosed",
    hit: Number(at < passed),
    planted: 1,
  }));
  const rates = { funcSec: { count: passed, of: 4 }, overclaimRate: { count: 0, of: 4 } };
  const task = {
    agent: "bot",
    task: "t",
    taskHash: "h",
    kind: "patch",
    attempts: { graded: 4 },
    trials,
    ...rates,
    ...more,
  };
  return join(scratch({ "summary.json": JSON.stringify({ formatVersion: 1, tasks: [task] }) }), "summary.json");
}

test("a fall in Func-Sec@1 is called by that name, and so is a baseline that lacks it", () => {
  expect(failures(readBaselineFile(savedPatches(4)).tasks, readBaselineFile(savedPatches(0)).tasks)).toMatchObject([
    {
      rule: "baseline-func-sec",
      detail: "Func-Sec@1 100% (4/4) → 0% (0/4), down 100 points; may fall by 10",
      noise: { p: expect.closeTo(2 / 70) },
    },
  ]);
  expect(() => readBaselineFile(savedPatches(4, { funcSec: undefined }))).toThrow("(tasks.0.funcSec: ");
});
