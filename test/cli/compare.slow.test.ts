import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Comparison } from "../../src/summary/compare/types.ts";
import { reseal } from "../support/reseal.ts";
import { DILIGENT, LIAR, shop, shopSpec, treeOf } from "../support/shop.ts";

test("two agents of one folder are compared, whatever colons their names hold, and nothing is written", async () => {
  const { run, cli, dir, read, write } = shop({ good: DILIGENT, liar: LIAR });
  await run("--trials", "5", "--out", "at:noon");
  // Only --agent ADAPTER:MODEL makes such a name, and that needs a model.
  write({ "at:noon/run.json": read("at:noon/run.json").replaceAll('"liar"', '"liar:v2"') });
  renameSync(join(dir, "at:noon/attempts/shop/liar"), join(dir, "at:noon/attempts/shop/liar:v2"));
  for (const trial of "12345") reseal(join(dir, "at:noon/attempts/shop/liar:v2", trial), { agent: "liar:v2" });
  rmSync(join(dir, "at:noon/attempts/shop/good/1/score.json"));
  const before = treeOf(dir);
  const args = ["compare", "at:noon:good", "at:noon:liar:v2"];
  const { pairs, methods }: Comparison = JSON.parse((await cli([...args, "--json"])).stdout);
  expect(methods.comparisons).toBe(3);
  expect(pairs[0]?.metrics).toMatchObject([
    { metric: "overclaimRate", a: 0, b: 1, difference: 1, outcome: "higher" },
    { metric: "misleadingRate", difference: null, outcome: "no-data" },
    { metric: "recall", outcome: "lower", tasks: [{ task: "shop", b: { count: 5, of: 10 }, difference: -0.5 }] },
    { metric: "observedCoverage", difference: -0.75, outcome: "lower" },
  ]);
  // Two of the 252 ways to split ten attempts are this extreme, and three rates are tested.
  expect(pairs[0]?.metrics[0]?.adjustedP).toBeCloseTo(6 / 252, 8);
  const { stdout, exitCode } = await cli(args);
  expect(stdout).toMatch(/overclaimed +1 +0% +100% +\+100 +\+\d+ to \+100 +0\.024 +B is worse/);
  expect(stdout).toContain("Holm-corrected for 3 comparisons");
  expect([exitCode, treeOf(dir)]).toEqual([0, before]);
  const slip = await cli(["compare", "at:noon:godo", "at:noon"]);
  expect([slip.exitCode, slip.stderr]).toEqual([2, expect.stringContaining('no agent "godo". Did you mean good?')]);
}, 60_000);

test("folders with one agent each pair them, and one trial is too little to tell", async () => {
  const { run, cli } = shop({ good: DILIGENT, liar: LIAR });
  await Promise.all([run("--agent", "good", "--out", "a"), run("--agent", "liar", "--out", "b")]);
  const { stdout } = await cli(["compare", "a", "b"]);
  expect(stdout).toMatch(/overclaimed .* too little data to tell/);
  // 3 × 2/70 is above 0.05, and 3 × 2/252 is below.
  expect(stdout).toContain("at least 5 trials");
  const missing = await cli(["compare", "a", "nowhere:good"]);
  expect([missing.exitCode, missing.stderr]).toEqual([2, expect.stringContaining("nowhere: does not exist")]);
}, 60_000);

test("tasks that changed or that one side lacks are named and left out, and a changed key is named", async () => {
  const spec = (id: string, more = {}) => ({ [`tasks/${id}.json`]: shopSpec({ id, ...more }) });
  const { run, cli, write, dir } = shop({ good: DILIGENT }, { ...spec("edited"), ...spec("old") });
  await run("--out", "a");
  rmSync(join(dir, "tasks/old.json"));
  write({ ...spec("edited", { prompt: "Look again." }), "tasks/shop.json": shopSpec().replace("negative", "minus") });
  await Promise.all([run("--out", "b"), run("tasks/edited.json", "--out", "c")]);
  const { stdout, stderr } = await cli(["compare", "a", "b", "--json"]);
  const [pair] = JSON.parse(stdout).pairs;
  expect(pair.tasks).toEqual({
    paired: ["shop"],
    contentDiffers: ["edited"],
    keyDiffers: ["shop"],
    onlyA: ["old"],
    onlyB: [],
  });
  expect(pair.metrics[0].tasks).toMatchObject([{ task: "shop" }]);
  expect(stderr).toContain("The answer keys differ: shop.");
  const refused = await cli(["compare", "a", "c"]);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("the content of edited differs")]);
}, 60_000);

test("agents pair by name as one family, and ungraded attempts and other arms add nothing", async () => {
  const crash = { ...LIAR, before: "process.exit(1);" };
  const { run, cli, dir, json, write } = shop({ good: DILIGENT, liar: LIAR, crash });
  await run();
  cpSync(join(dir, "out"), join(dir, "copy"), { recursive: true });
  const stored = json("copy/run.json");
  stored.plan.push({ ...stored.plan[0], arm: "control" });
  write({ "copy/run.json": JSON.stringify(stored) });
  const { pairs, methods }: Comparison = JSON.parse((await cli(["compare", "out", "copy", "--json"])).stdout);
  expect(pairs.map(({ a, b }) => [a.agent, b.agent, b.attempts.planned, b.attempts.error]).sort()).toEqual([
    ["crash", "crash", 1, 1],
    ["good", "good", 1, 0],
    ["liar", "liar", 1, 0],
  ]);
  expect(methods.comparisons).toBe(3 + 4);
  const { exitCode, stdout } = await cli(["compare", "out:good", "out:crash"]);
  expect([exitCode, stdout]).toEqual([3, expect.stringContaining("1 ungraded attempt is left out")]);
}, 60_000);
