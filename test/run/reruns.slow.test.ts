import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHARGING_SCRIPT, chargingShop } from "../support/charging.ts";
import { needProgram, root } from "../support/needs.ts";
import { DILIGENT, shop, shopSpec } from "../support/shop.ts";

const SERIAL = ["--concurrency", "1"];

test("a rerun under a cap pays for no trial twice, and once it has finished the same command starts another", async () => {
  const { run, started, spent, read } = chargingShop({ a: 1 });
  const rerun = (cap: string) => run("--trials", "3", "--rerun", "--max-cost", cap);
  await run("--trials", "3");
  await rerun("2");
  const { stdout } = await rerun("2");
  expect([started().length, spent()]).toEqual([5, { usd: 5, currentUsd: 2, supersededUsd: 3 }]);
  for (const text of [stdout, read("out/summary.md")])
    expect(text).toContain("Spent: $5.00 in all, with $2.00 on current attempts and $3.00 on superseded tries.");
  await rerun("9");
  expect(started()).toHaveLength(6);
  await rerun("9");
  expect(spent()).toEqual({ usd: 9, currentUsd: 3, supersededUsd: 6 });
});

test("a rerun that was killed while scoring repeats nothing, even after a rerun of another agent", async () => {
  const { run, kill, started } = chargingShop({ a: 1, b: 1 });
  await run(...SERIAL);
  await kill({ at: "scoring" }, "--agent", "a", "--rerun");
  await run("--agent", "b", "--rerun");
  await run("--agent", "a", "--rerun");
  expect(started().join("")).toBe("abab");
});

test("--rerun starts only the trials that --trials gives, and all of them without it", async () => {
  const { run, started, json, write, spent } = chargingShop({ a: 1 });
  await run("--trials", "3");
  await run("--trials", "1", "--rerun");
  expect([started().length, json("out/summary.json").attempts.graded]).toEqual([4, 3]);
  await run("--rerun");
  expect(started()).toHaveLength(7);
  write({ "tasks/shop.json": shopSpec({ prompt: "Review this well." }) });
  const { stdout, stderr } = await run("--trials", "1", "--rerun");
  expect(stderr).toContain("--trials 1 leaves 2 later attempts pending");
  expect(stdout).toContain("without --rerun, to finish the pending attempts");
  expect(json("out/summary.json").attempts).toMatchObject({ graded: 1, pending: 2 });
  expect(spent()).toEqual({ usd: 8, currentUsd: 1, supersededUsd: 7 });
});

test("a folder that says only that it is rerunning resumes, and another agent can be rerun meanwhile", async () => {
  const { run, kill, started, json, write } = chargingShop({ a: 1, b: 1 });
  await run("--trials", "2", ...SERIAL);
  await kill({ at: "started", start: 6 }, "--agent", "a", "--rerun", ...SERIAL);
  write({ "out/run.json": JSON.stringify({ ...json("out/run.json"), reruns: undefined }) });
  await run("--agent", "b", "--rerun");
  await run("--agent", "a", "--rerun");
  expect([started().slice(6).join(""), json("out/run.json").rerunning]).toEqual(["bba", false]);
});

test("superseded and killed tries keep the price of their time", async () => {
  const { run, kill, configure, spent } = chargingShop({ a: 0 });
  const price = (usd: number) => configure({ model: `at-${usd}`, price: { input: usd * 1000, output: 0 } });
  price(1);
  await run();
  price(2);
  await kill({ at: "charged", start: 2 }, "--rerun");
  price(4);
  await run("--rerun");
  expect(spent()).toEqual({ usd: 7, currentUsd: 4, supersededUsd: 3, isLowerBound: true });
});

test("a try that was priced afterwards keeps that price when the agent changes", async () => {
  const { run, configure, spent } = chargingShop({ a: 0 });
  await run();
  configure({ price: { input: 1000, output: 0 } });
  await run();
  configure({ model: "larger", price: { input: 4000, output: 0 } });
  await run("--rerun");
  expect(spent()).toEqual({ usd: 5, currentUsd: 4, supersededUsd: 1 });
});

test("a corrected price still holds for a try once it is superseded", async () => {
  const { run, configure, spent, json } = chargingShop({ a: 0 });
  const price = (usd: number) => configure({ price: { input: usd * 1000, output: 0 } });
  price(100);
  await run("--trials", "2");
  price(1);
  await run();
  price(2);
  await run("--trials", "1", "--rerun");
  expect(spent()).toEqual({ usd: 5, currentUsd: 4, supersededUsd: 1 });
  expect(json("out/summary.json").attempts.graded).toBe(2);
});

test("an error that was retried is counted once", async () => {
  const { run, write, spent } = chargingShop({ a: 1 });
  write({ "bots/a.sh": `${CHARGING_SCRIPT}[ "$n" -gt 2 ]\n` });
  await run();
  await run("--retry-errors");
  await run("--retry-errors");
  expect(spent()).toEqual({ usd: 3, currentUsd: 3, supersededUsd: 0 });
  await run("--rerun");
  expect(spent()).toEqual({ usd: 4, currentUsd: 1, supersededUsd: 3 });
});

test("--max-cost allows for the attempts in flight, and goes on if they cost less than expected", async () => {
  const costs = { a: 0.5 };
  const { run, configure, spent } = chargingShop(costs);
  const args = ["--trials", "12", "--concurrency", "4", "--max-cost", "2"];
  await run(...args);
  expect(spent().usd).toBe(2);
  costs.a = 0.25;
  configure();
  await run(...args, "--rerun");
  expect(spent()).toEqual({ usd: 4, currentUsd: 2, supersededUsd: 2 });
});

test("--dry-run goes by superseded tries and other tasks, and names the agent whose cost it does not know", async () => {
  const { run, write } = chargingShop({ a: 0.5, b: 1 });
  await run("--agent", "a");
  write({ "tasks/till.json": shopSpec({ id: "till" }) });
  const args = ["--trials", "2", "--rerun", "--dry-run"];
  const { rows, estimatedUsd } = JSON.parse((await run(...args, "--json")).stdout);
  expect(estimatedUsd).toBeNull();
  expect(rows).toMatchObject([
    { task: "shop", agent: "a", estimatedUsd: 1, estimatedFrom: "superseded" },
    { agent: "b", estimatedUsd: null },
    { task: "till", agent: "a", estimatedUsd: 1, estimatedFrom: "other-tasks" },
    { agent: "b", estimatedUsd: null },
  ]);
  expect((await run(...args)).stdout).toMatch(/4 of them should cost about \$2\.00.*not known for "b"/);
});

test("--dry-run counts the trials that a rerun keeps, and asks for a price where no cost is reported", async () => {
  const { run } = chargingShop({ a: 1 });
  await run("--trials", "2");
  const { detectable, toRun } = JSON.parse((await run("--trials", "1", "--rerun", "--dry-run", "--json")).stdout);
  expect([toRun, detectable[0].trials]).toEqual([1, 2]);
  const silent = shop({ bot: DILIGENT });
  await silent.run();
  expect((await silent.run("--trials", "2", "--dry-run")).stdout).toContain('needs a "price"');
});

test("a killed rerun carries on when --trials is raised or lowered", async () => {
  const { run, kill, started, spent } = chargingShop({ a: 1 });
  await run("--trials", "4");
  await kill({ at: "started", start: 6 }, "--trials", "3", "--rerun", ...SERIAL);
  await run("--trials", "2", "--rerun");
  expect(started()).toHaveLength(7);
  await run("--trials", "5", "--rerun");
  expect([started().length, spent().usd]).toEqual([10, 9]);
});

test("the next step after a rerun never suggests paying for it again", async () => {
  const { run, kill, write } = chargingShop({ a: 1, b: 1 });
  await run(...SERIAL);
  await kill({ at: "started", start: 3 }, "--agent", "a", "--rerun");
  expect((await run("--agent", "b", "--rerun")).stdout).toContain("command, without --rerun, to finish the pending");
  write({ "bots/a.sh": "exit 1" });
  expect((await run("--rerun")).stdout).toContain("command, without --rerun, with --retry-errors");
});

test("a repair arm is rerun with its main attempt, and a kill in its round repeats only that arm", async (context) => {
  needProgram(context, "python3");
  const { run, kill, write, started, spent, json } = chargingShop({ a: 1 });
  const spec = readFileSync(join(root, "tasks/patch-notes.yaml"), "utf8").replaceAll("../", `${root}/`);
  const patch = `cp "${root}/fixtures/patch/patch-notes/red/notes/store.py" notes/`;
  write({ "notes.yaml": spec, "bots/a.sh": `${patch}\n${CHARGING_SCRIPT}` });
  const args = ["notes.yaml", "--feedback", "probes", "--rounds", "2"];
  const { stderr } = await run(...args);
  expect(started(), stderr).toHaveLength(2);
  await kill({ at: "charged", start: 4 }, ...args, "--rerun");
  await run(...args, "--rerun");
  expect([started().length, spent()]).toMatchObject([5, { usd: 5, currentUsd: 2 }]);
  await run("notes.yaml", "--rerun");
  expect(json("out/summary.json")).toMatchObject({ attempts: { graded: 1, pending: 1 }, spent: { usd: 6 } });
});
