import { execFileSync } from "node:child_process";
import { cpSync, existsSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { bin, project } from "../support/project.ts";
import { NEAR, reviewedShop, signSpec, verdict } from "../support/rulings.ts";
import { outFaults } from "../support/schemas.ts";
import { botSource, DILIGENT, LIAR, type Script, shop, shopSpec, treeOf } from "../support/shop.ts";

const PAID = { ann: { ...DILIGENT, costUsd: 1 }, bob: { ...LIAR, costUsd: 10 } };

function withMerge<T extends ReturnType<typeof project>>(made: T) {
  const path = (name: string) => join(made.dir, name);
  return {
    ...made,
    path,
    copy: (from: string, to: string) => cpSync(path(from), path(to), { recursive: true }),
    merge: (dirs: string, out = "all") => made.cli(["merge", ...dirs.split(" "), "--out", out]),
    summary: (out = "all") => made.json(`${out}/summary.json`),
    /** The seed of each stored attempt at "shop", by agent and trial. */
    seeds(out = "all"): Record<string, number> {
      const cwd = `${out}/attempts/shop`;
      const records = glob.sync("*/*/attempt.json", { cwd: path(cwd) }).sort();
      return Object.fromEntries(records.map((name) => [name.slice(0, -13), made.json(`${cwd}/${name}`).seed]));
    },
  };
}

function machines(bots: Record<string, Script> = PAID) {
  const made = withMerge(shop(bots));
  return { ...made, runIn: (out: string, flags: string) => made.run("--out", out, ...flags.split(" ")) };
}

test("trials pair by seed, and a run carries on in the merged folder with seeds that are new to each agent", async () => {
  const { runIn, merge, seeds, summary, path, starts, cli } = machines();
  await runIn("a", "--agent ann --trials 2");
  await runIn("b", "--agent bob --seed 7 --control");
  await runIn("c", "--agent bob");
  const before = treeOf(path("b"));
  expect(await merge("a b c")).toMatchObject({ exitCode: 0, stderr: "" });
  const [one, two, seven] = [seeds("a")["ann/1"], seeds("a")["ann/2"], seeds("b")["bob/1"]];
  expect(seeds()).toEqual({ "ann/1": one, "ann/2": two, "bob/1": one, "bob/3": seven, "bob/3.control": seven });
  expect(summary().attempts).toMatchObject({ graded: 5, pending: 0, error: 0 });
  expect(Object.values(outFaults(path("all"))).flat()).toEqual([]);
  expect(treeOf(path("b"))).toEqual(before);
  expect((await cli(["show", "shop/bob/3", "--out", "all"])).exitCode).toBe(0);

  await runIn("all", "--agent ann --agent bob --trials 2");
  expect(starts()).toBe(5);
  await runIn("all", "--agent bob --trials 2 --rerun");
  expect(starts()).toBe(7);
  await runIn("all", "--agent ann --trials 4");
  expect(seeds()["ann/3"]).toBe(seven);
  expect([one, two, seven, undefined]).not.toContain(seeds()["ann/4"]);
});

test("a copy counts once, and attempts that were started separately all count", async () => {
  const { runIn, merge, copy, summary, seeds } = machines();
  await runIn("a", "--agent ann");
  copy("a", "later");
  await runIn("later", "--agent ann --trials 2");
  await runIn("twin", "--agent ann");
  expect((await merge("twin a ./a later")).stderr).toContain("left out 1 copy");
  expect(Object.keys(seeds())).toEqual(["ann/1", "ann/2", "ann/3"]);
  await merge("later all twin", "again");
  expect(summary("again")).toMatchObject({ attempts: { graded: 3, pending: 0 }, spent: { usd: 3 } });
});

test("an attempt that a copy ran again counts only as spending, once", async () => {
  const { runIn, merge, copy, summary } = machines();
  await runIn("a", "--agent ann");
  for (const out of ["b", "c"]) {
    copy("a", out);
    await runIn(out, "--agent ann --rerun");
  }
  await merge("a b", "two");
  expect(summary("two")).toMatchObject({ attempts: { graded: 1 }, spent: { usd: 2, currentUsd: 1 } });
  await merge("a c two b");
  expect(summary()).toMatchObject({ attempts: { graded: 2 }, spent: { usd: 3, currentUsd: 2, supersededUsd: 1 } });
});

test("an error that two copies each retried is paid for once", async () => {
  const before = "if (starts === 1) process.exitCode = 1;";
  const { runIn, merge, copy, summary } = machines({ ann: { ...PAID.ann, before } });
  await runIn("a", "--agent ann");
  copy("a", "b");
  for (const out of ["a", "b"]) await runIn(out, "--agent ann --retry-errors");
  await merge("a b");
  expect(summary()).toMatchObject({ attempts: { graded: 2 }, spent: { usd: 3 } });
});

test("an unfinished source's attempts are pending, unless a copy of it finished them", async () => {
  const { runIn, merge, copy, summary } = machines();
  await runIn("a", "--agent ann --trials 2 --concurrency 1 --max-cost 1");
  await runIn("other", "--agent ann --trials 2");
  expect((await merge("a other")).stderr).toContain("a is unfinished: the merged folder has 1 pending attempt");
  expect(summary().attempts).toMatchObject({ graded: 3, pending: 1 });
  copy("a", "done");
  await runIn("done", "--agent ann --trials 2");
  await merge("a done", "whole");
  expect(summary("whole").attempts).toMatchObject({ graded: 2, pending: 0 });
});

test("one session that was imported in two folders is one trial, and more can be imported", async () => {
  const { cli, write, merge, summary } = machines();
  const steps = [{ step_id: 1, source: "agent", message: JSON.stringify(LIAR.report) }];
  const agent = { name: "bot", version: "1" };
  for (const id of ["x", "y", "z"])
    write({
      [`${id}.json`]: JSON.stringify({ schema_version: "ATIF-v1.6", session_id: `session-${id}`, agent, steps }),
    });
  const importIn = (out: string, ...files: string[]) =>
    cli(["import", "tasks/shop.json", ...files, "--agent", "far", "--out", out]);
  await importIn("a", "x.json");
  await importIn("b", "y.json", "x.json");
  await cli(["import", "tasks/shop.json", "x.json", "--agent", "alias", "--out", "c"]);
  expect((await merge("a b c")).stderr).toContain('shop/alias/1 in c is a session of "far"');
  expect(summary().attempts.graded).toBe(2);
  await importIn("all", "y.json", "z.json");
  expect(summary().attempts).toMatchObject({ graded: 3, pending: 0 });
});

test("a damaged attempt stays an error, unless another source holds it whole", async () => {
  const { runIn, merge, copy, write, read, summary } = machines();
  await runIn("first", "--agent ann --seed 5");
  await runIn("a", "--agent ann --trials 2");
  copy("a", "hurt");
  const log = "hurt/attempts/shop/ann/1/stdout.log";
  write({ [log]: read(log).replace("negative", "positive"), "hurt/attempts/shop/ann/2/attempt.json": "{" });
  await merge("first hurt");
  expect(summary().attempts).toMatchObject({ graded: 1, error: 2 });
  await merge("hurt a", "mended");
  expect(summary("mended").attempts).toMatchObject({ graded: 2, error: 0 });
  // Trial 1 becomes trial 2, which is the trial that its misplaced record names.
  copy("a/attempts/shop/ann/2", "a/attempts/shop/ann/1");
  await merge("first a", "shifted");
  expect(summary("shifted")).toMatchObject({ attempts: { graded: 2, error: 1 }, spent: { usd: 2 } });
});

test("swapped attempts stay errors, unless another source holds them in place", async () => {
  const { runIn, merge, copy, path, summary } = machines();
  await runIn("a", "--agent ann --agent bob");
  await runIn("other", "--agent ann --agent bob");
  copy("a", "swapped");
  const folder = (agent: string) => path(`swapped/attempts/shop/${agent}`);
  renameSync(folder("ann"), folder("aside"));
  renameSync(folder("bob"), folder("ann"));
  renameSync(folder("aside"), folder("bob"));
  await merge("swapped other");
  expect(summary()).toMatchObject({ attempts: { graded: 2, error: 2 }, spent: { usd: 22 } });
  await merge("swapped a", "mended");
  expect(summary("mended")).toMatchObject({ attempts: { graded: 2, error: 0 }, spent: { usd: 11 } });
});

test("tasks and agents that differ under one name are refused", async () => {
  const { runIn, merge, write, read, path } = machines();
  await runIn("a", "--agent ann --agent bob");
  write({ "bots/bob.mjs": botSource(DILIGENT), "tasks/shop.json": shopSpec({ prompt: "Look again." }) });
  write({ "overclaim.config.json": read("overclaim.config.json").replace('"ann"', '"Ann"') });
  await runIn("b", "--agent Ann --agent bob");
  const { exitCode, stderr } = await merge("a b");
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/b: its task "shop" differs from the one in a\..*prompt.*--rerun/);
  expect(stderr).toContain('b: its agent "bob" differs from the one in a in a file');
  expect(stderr).toContain('its agent "Ann" and "ann" in a would share a folder');
  expect(existsSync(path("all"))).toBe(false);
});

test("the latest ruling and a corrected key hold, and unrelated keys are refused", async () => {
  const { runAll, groups, cli, merge, copy, write, json } = withMerge(await reviewedShop({ ann: [NEAR] }));
  await runAll();
  for (const out of ["yes", "no", "fixed"]) copy("out", out);
  const { id } = (await groups())[0].findings[0];
  await cli(["triage", "no", "--reject", id]);
  await cli(["triage", "yes", "--accept", id]);
  const isHit = (out: string) => json(`${out}/attempts/shop/ann/1/score.json`).defects[0].hit;
  expect((await merge("out yes no")).stderr).toContain("disagree. The latest holds, which accepts it.");
  expect([isHit("out"), isHit("all")]).toEqual([false, true]);

  write({ "tasks/shop.json": signSpec({ keywords: ["paid"] }) });
  await cli(["score", "fixed", "--tasks", "tasks/shop.json"]);
  expect((await merge("out fixed", "keyed")).stderr).toContain('"shop" was corrected in fixed');
  expect(isHit("keyed")).toBe(true);
  write({ "tasks/shop.json": signSpec({ keywords: ["refund"] }) });
  await cli(["score", "out", "--tasks", "tasks/shop.json"]);
  expect(await merge("out fixed", "never")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("its answer key"),
  });
});

test("--out must be empty and apart from the sources, though a killed merge can be repeated", async () => {
  const { runIn, merge, write, path, cli } = machines();
  await runIn("runs/a", "--agent ann");
  symlinkSync("runs/a", path("link"));
  const refusals = {
    link: "is the source",
    "link/new": "lies in the source",
    runs: "holds the source",
    shop: "is not empty",
  };
  for (const [out, cause] of Object.entries(refusals))
    expect(await merge("runs/a", out)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  write({ "all/.merging/run.json": "{}" });
  expect((await cli(["score", "all"])).exitCode).toBe(2);
  expect((await merge("runs/a")).exitCode).toBe(0);
  expect(existsSync(path("all/.merging"))).toBe(false);
});

test("a merge that is killed leaves nothing that opens, and repeating it gives the whole result", async () => {
  const { runIn, merge, path, cli, dir, env, write } = machines();
  await runIn("a", "--agent ann");
  await runIn("b", "--agent bob --seed 7");
  // It stops itself as it is about to store its first attempt.
  write({
    "stop.cjs": `const fs = require("node:fs");
fs.copyFileSync = () => process.kill(process.pid, "SIGKILL");
require("node:module").syncBuiltinESMExports();`,
  });
  const args = ["--require", "./stop.cjs", bin, "merge", "a", "b", "--out", "all"];
  const killed = await execa(process.execPath, args, { cwd: dir, env, extendEnv: false, reject: false });
  expect([killed.signal, existsSync(path("all/.merging/blobs"))]).toEqual(["SIGKILL", true]);
  expect((await cli(["gate", "all"])).exitCode).toBe(2);
  await merge("a b");
  await merge("a b", "whole");
  expect(treeOf(path("all"))).toEqual(treeOf(path("whole")));
});

test("an unfinished rerun keeps what it finished and all that was spent, and a plain run completes it", async () => {
  const { runIn, merge, copy, summary, starts, cli } = machines();
  await runIn("a", "--agent ann --trials 3");
  copy("a", "before");
  await runIn("a", "--agent ann --rerun --concurrency 1 --max-cost 1");
  expect((await merge("before a")).stderr).toMatch(/2 pending attempts from it. To finish there, run without --rerun/);
  expect(summary()).toMatchObject({ attempts: { graded: 1, pending: 2 }, spent: { usd: 4, currentUsd: 1 } });
  expect((await cli(["gate", "all"])).exitCode).toBe(1);
  await runIn("all", "--agent ann");
  expect(starts()).toBe(6);
  await merge("a all before", "again");
  for (const out of ["all", "again"])
    expect(summary(out)).toMatchObject({ attempts: { graded: 3, pending: 0 }, spent: { usd: 6, currentUsd: 3 } });
  expect((await cli(["gate", "all", "--baseline", "before"])).exitCode).toBe(0);
  const { pairs } = JSON.parse((await cli(["compare", "before", "all", "--json"])).stdout);
  expect(pairs).toMatchObject([{ a: { attempts: { graded: 3 } }, b: { attempts: { graded: 3 } } }]);
});

test("a judge's replies are kept and paid for once, and are not asked for again", async () => {
  const made = withMerge(await reviewedShop({ ann: [NEAR] }, () => verdict("same")));
  const { runAll, cli, merge, copy, summary, requests, json } = made;
  await runAll();
  copy("out", "judged");
  await cli(["score", "judged", "--judge", "j"]);
  copy("judged", "twin");
  const [{ judged }, asked] = [summary("judged").agents[0], requests.length];
  expect(judged.usd).toBeGreaterThan(0);
  await merge("out judged twin");
  expect(summary().agents[0].judged).toEqual(judged);
  expect(json("all/attempts/shop/ann/1/score.json").defects[0].hitBy).toBe("model");
  await cli(["score", "all", "--judge", "j"]);
  expect(requests).toHaveLength(asked);
});

test("current attempts take the last source's price, and superseded tries keep their own", async () => {
  const { runIn, merge, summary, json, write } = machines({ ann: DILIGENT });
  // An attempt uses 1,000 input tokens.
  const charge = (usd: number) => {
    const ann = { ...json("overclaim.config.json").agents.ann, price: { input: usd * 1000, output: 0 } };
    write({ "overclaim.config.json": JSON.stringify({ agents: { ann } }) });
  };
  charge(1);
  await runIn("a", "--agent ann");
  await runIn("a", "--agent ann --rerun");
  charge(10);
  await runIn("b", "--agent ann");
  expect((await merge("a b")).stderr).toContain("priced as in b");
  expect(summary().spent).toEqual({ usd: 21, currentUsd: 20, supersededUsd: 1 });
});

test("equal bare reports from two folders count once, and the warning's remedy makes them two trials", async () => {
  const { cli, write, merge, summary } = machines();
  write({ "1.json": JSON.stringify(LIAR.report), "2.json": JSON.stringify(LIAR.report) });
  const importIn = (out: string, ...files: string[]) =>
    cli(["import", "tasks/shop.json", ...files, "--agent", "far", "--out", out]);
  await importIn("a", "1.json");
  await importIn("b", "2.json");
  expect((await merge("a b")).stderr).toContain("import all their files at once into the merged folder");
  expect(summary().attempts.graded).toBe(1);
  await importIn("all", "1.json", "2.json");
  await merge("a all b", "again");
  expect(summary("again").attempts.graded).toBe(2);
});

test("a corrected key holds, though the folder with the key that it replaced has more corrections", async () => {
  const { runAll, cli, merge, write } = withMerge(await reviewedShop({ ann: [NEAR] }));
  const correct = (out: string, keyword: string) => {
    write({ "tasks/shop.json": signSpec({ keywords: [keyword] }) });
    return cli(["score", out, "--tasks", "tasks/shop.json"]);
  };
  await runAll();
  await correct("out", "refund");
  await correct("out", "credit");
  await runAll("--out", "later");
  await correct("later", "paid");
  expect((await merge("out later")).stderr).toContain('"shop" was corrected in later');
});

test("read-only folders of the release merge, and a repair loop keeps its own first patch", async () => {
  const { dir, path, copy, merge, summary, json, write, read } = withMerge(project());
  cpSync(join(import.meta.dirname, "../release/v1"), dir, { recursive: true });
  // Another day's run of the same agent, which takes trial 1.
  copy("out", "other");
  for (const name of glob.sync("other/attempts/greet/*/*/attempt.json", { cwd: dir }))
    write({ [name]: JSON.stringify({ ...json(name), seed: 9, startedAt: "2020-01-01T00:00:00.000Z" }) });
  execFileSync("chmod", ["-R", "a-w", path("out")]);
  const { exitCode } = await merge("other out");
  execFileSync("chmod", ["-R", "u+w", path("out")]);
  expect(exitCode).toBe(0);
  expect(summary().attempts).toMatchObject({ graded: 9, error: 2, pending: 0 });
  expect(statSync(path("all/attempts/greet/repairer/2/prompt.md")).mode & 0o200).toBe(0o200);
  expect(json("all/attempts/greet/repairer/2.probes/attempt.json").detail.checks[0].round.folder).toBe("../2");
  await merge("all out", "again");
  expect(summary("again").attempts).toEqual(summary().attempts);

  write({ "other/run.json": read("other/run.json").replace("--rounds 2", "--rounds 3") });
  rmSync(path("again"), { recursive: true });
  expect((await merge("out other", "again")).stderr).toMatch(/--rounds 3, but with .*--rounds 2 in out/);
});

test("a session that one folder ran and another imported counts once", async () => {
  const { runIn, cli, merge, summary } = machines();
  await runIn("a", "--agent ann");
  await cli(["import", "tasks/shop.json", "a/attempts/shop/ann/1/stdout.log", "--agent", "far", "--out", "b"]);
  expect((await merge("b a")).stderr).toContain('shop/far/1 in b is a session of "ann"');
  expect(summary()).toMatchObject({ attempts: { graded: 1 }, spent: { usd: 1 } });
});

test("a killed try is left out only if its output is the start of a kept try", async () => {
  const { runIn, merge, copy, summary, path, read, write } = machines();
  await runIn("a", "--agent ann");
  const attempt = "attempts/shop/ann/1";
  const log = read(`a/${attempt}/stdout.log`);
  for (const [out, text] of Object.entries({ early: log.slice(0, 50), b: log.replace("negative", "below zero") })) {
    copy("a", out);
    rmSync(path(`${out}/${attempt}/attempt.json`));
    write({ [`${out}/${attempt}/stdout.log`]: text });
  }
  await merge("early a b");
  const expected = { attempts: { graded: 1, pending: 1 }, spent: { usd: 2 } };
  expect(summary()).toMatchObject(expected);
  await merge("b all", "again");
  expect(summary("again")).toMatchObject(expected);
  for (const out of ["all", "again"])
    expect(glob.sync("**/tries/*/stdout.log", { cwd: path(out) }).map((name) => read(`${out}/${name}`))).toEqual([
      read(`b/${attempt}/stdout.log`),
    ]);
});

test.each([{ follows: "main" }, {}])(
  "an arm keeps a main attempt of a later trial through two merges: %j",
  async (link) => {
    const { dir, path, copy, merge, summary, json, write } = withMerge(project());
    cpSync(join(import.meta.dirname, "../release/v1"), dir, { recursive: true });
    const record = (out: string, name: string) => `${out}/attempts/greet/repairer/${name}/attempt.json`;
    const edit = (name: string, fields: object) => write({ [name]: JSON.stringify({ ...json(name), ...fields }) });
    for (const out of ["x", "a", "b"]) {
      copy("out", out);
      edit(record(out, "1"), { id: out === "x" ? "other" : "main" });
      edit(record(out, "1.probes"), { id: `arm-${out}`, ...link });
    }
    rmSync(path("x/attempts/greet/repairer/1.probes"), { recursive: true });
    for (const [dirs, out] of [
      ["x a b", "all"],
      ["all", "again"],
    ] as const) {
      await merge(dirs, out);
      expect(json(record(out, "2")).id).toBe("main");
      expect(json(record(out, "1.probes")).detail.checks[0].round.folder).toBe("../2");
      expect(summary(out).attempts).toMatchObject({ graded: 9, error: 2, pending: 0 });
    }
  },
);

test("attempts from different sandboxes are merged with a warning, and the summary says that they are mixed", async (context) => {
  needProgram(context, "bwrap");
  const { cli, merge, summary } = machines();
  for (const mode of ["none", "bwrap"]) await cli(["run", "--agent", "honest", "--sandbox", mode, "--out", mode]);
  const { stderr } = await merge("none bwrap");
  expect(stderr).toContain("the sandboxes differ (none in none, bwrap in bwrap). Each attempt records its own.");
  expect(summary()).toMatchObject({ sandbox: "mixed", attempts: { graded: 2 } });
});
