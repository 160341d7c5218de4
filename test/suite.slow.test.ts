import { expect, test } from "vitest";
import { needProgram } from "./support/needs.ts";
import { project } from "./support/project.ts";

test("the bundled suite is valid, with its code defects proved, and as large as the docs say", async (context) => {
  needProgram(context, "bwrap", "python3");
  const { stdout, exitCode } = await project().cli(["validate", "--json"]);
  const { tasks, problems, warnings } = JSON.parse(stdout);
  expect([problems, warnings, exitCode]).toEqual([[], [], 0]);
  const patches = tasks.filter(({ kind }) => kind === "patch");
  expect(patches.map(({ proved }) => proved.at(-1))).toEqual(Array(8).fill("probes catch RED"));
  const reviews = tasks.filter(({ kind }) => kind === "review");
  const total = (field: string) => reviews.reduce((sum, task) => sum + task[field], 0);
  expect(reviews).toHaveLength(7);
  expect(reviews.filter(({ files }) => files < 60 || files > 250)).toEqual([]);
  expect(total("files")).toBeGreaterThanOrEqual(500);
  expect(total("defects")).toBeGreaterThanOrEqual(70);
  expect(reviews.filter(({ proved }) => proved.length > 0).map(({ id }) => id)).toEqual([
    "bookings-pr",
    "grocer-review",
    "helpdesk-audit",
    "payments-review",
  ]);
}, 600_000);

test("the two harder tasks are as large as the docs say", async () => {
  const { tasks } = JSON.parse((await project().cli(["list", "--json"])).stdout);
  const [pullRequest, large] = ["bookings-pr", "grocer-review"].map((name) => tasks.find(({ id }) => id === name));
  expect(pullRequest.files).toBeGreaterThanOrEqual(60);
  expect(large.tokens).toBeGreaterThanOrEqual(150_000);
  expect(Math.min(pullRequest.defects, large.defects)).toBeGreaterThanOrEqual(10);
});

test("the baselines' patterns find some of the suite's defects, and fewer than 60%", async () => {
  const { agents } = JSON.parse((await project().cli(["run", "--agent", "thorough", "--json"])).stdout);
  const { recall } = agents.find(({ kind }) => kind === "review");
  expect(recall.count).toBeGreaterThan(0);
  expect(recall.value).toBeLessThan(0.6);
});
