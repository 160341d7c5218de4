import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { gitIn } from "../support/git.ts";
import { needProgram } from "../support/needs.ts";
import { bin, project, scratch, writeFiles } from "../support/project.ts";
import { NEAR, OTHER_NEAR, reviewedShop, verdict } from "../support/rulings.ts";
import { DILIGENT, LIAR, shop, treeOf } from "../support/shop.ts";

const at = (trial: number, file = "") => `out/attempts/shop/bot/${trial}/${file}`;
const WRITES = `fs.mkdirSync("dist"); fs.mkdirSync(".notes");
for (const path of ["a.jsonl", ".env", "dist/a.txt", ".notes/b.md"]) fs.writeFileSync(path, "one\\r\\ntwo\\n");
fs.writeFileSync("empty.md", ""); fs.writeFileSync(".gitignore", "*\\n"); fs.writeFileSync(".gitattributes", "* text eol=crlf\\n");`;

test("each kind of damage is an error with its cause, which --retry-errors repeats at a cost that adds up", async () => {
  const made = shop({ bot: { ...LIAR, costUsd: 1, before: 'fs.writeFileSync("notes.md", "Mine.");' } });
  const { run, cli, write, read, dir, json } = made;
  await run("--trials", "9");
  write({
    [at(1, "stdout.log")]: read(at(1, "stdout.log")).replace("true", "false"),
    [at(2, "stdout.log")]: "",
    [at(4, "launch.json")]: "{}",
    [at(5, "written/notes.md")]: "Yours.",
    [at(9, "remarks.txt")]: "Nothing reads this.",
  });
  rmSync(join(dir, at(3, "prompt.md")));
  cpSync(join(dir, at(9)), join(dir, at(6)), { recursive: true });
  for (const [from, to] of [
    [7, 0],
    [8, 7],
    [0, 8],
  ] as const)
    renameSync(join(dir, at(from)), join(dir, at(to)));

  expect((await cli(["gate"])).exitCode).toBe(1);
  expect(json("out/summary.json").ungraded.map(({ problem }: { problem: string }) => problem)).toEqual(
    [
      "stdout.log was changed",
      "stdout.log was emptied",
      "prompt.md is missing",
      "launch.json was added",
      "written/notes.md was changed",
      "a copy of shop/bot/9",
      "moved here from shop/bot/8",
      "moved here from shop/bot/7",
    ].map((cause) => expect.stringContaining(cause)),
  );
  // The record of trial 6 was overwritten, so its cost is not known.
  expect(json("out/summary.json").spent.usd).toBe(8);
  expect((await cli(["show", "shop/bot/1"])).stdout).toContain("stdout.log was changed");
  expect(await cli(["export", "shop/bot/1"])).toMatchObject({ exitCode: 2, stdout: "" });

  await run("--trials", "9");
  expect(made.starts()).toBe(9);
  await run("--trials", "9", "--retry-errors");
  expect(made.starts()).toBe(17);
  expect(json("out/summary.json")).toMatchObject({ attempts: { graded: 9 }, spent: { usd: 16 } });
});

test("a damaged blob is an error, and --retry-errors stores it again at no cost", async () => {
  const made = shop({ bot: DILIGENT });
  await made.run("--control");
  made.write({ [`out/blobs/${made.json("out/attempts/shop/bot/1.control/attempt.json").files}`]: "{}" });
  const shown = await made.cli(["show", "shop/bot/1.control"]);
  expect(shown.stdout, shown.stderr).toMatch(/blobs\/\w+ is missing or was changed/);
  expect((await made.cli(["export", "shop/bot/1.control"])).exitCode).toBe(2);
  await made.run("--control", "--retry-errors");
  expect([made.score("bot", "1.control").status, made.starts()]).toEqual(["graded", 2]);
});

/** Commits a project under common ignore rules, and clones it with line endings converted. */
function commitAndClone(dir: string): string {
  writeFiles(dir, { ".gitignore": "*.log\n*.jsonl\ndist/\n.env\n" });
  gitIn(dir, "init", "-q");
  gitIn(dir, "-c", "core.autocrlf=true", "-c", "core.safecrlf=false", "add", "-A");
  gitIn(dir, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Results");
  const clone = scratch();
  gitIn(dir, "-c", "core.autocrlf=true", "clone", "-q", ".", clone);
  return clone;
}

/** Copies files alone, and no hidden or empty ones, as some uploads do. */
function upload(dir: string): string {
  const copy = scratch();
  const visible = Object.entries(treeOf(dir)).filter(([path, text]) => text !== "" && !/(^|\/)\./.test(path));
  for (const [path] of visible) cpSync(join(dir, path), join(copy, path));
  return copy;
}

test("out/ scores the same after git, after an upload, and after both in turn", async () => {
  const made = shop({ bot: { ...LIAR, before: WRITES } });
  await made.run();
  expect(made.json(at(1, "attempt.json")).written).toEqual(expect.arrayContaining([".env", ".gitignore"]));
  const expected = made.json("out/summary.json");
  expect(expected.attempts.graded).toBe(1);
  const score = async (dir: string) => JSON.parse((await made.cli(["score", join(dir, "out"), "--json"])).stdout);
  const [uploaded, cloned] = [upload(made.dir), commitAndClone(made.dir)];
  expect(await score(upload(cloned))).toEqual(expected);
  expect(await score(cloned)).toEqual(expected);
  expect(existsSync(join(uploaded, "out/attempts/.gitignore"))).toBe(false);
  expect(await score(uploaded)).toEqual(expected);
  expect(await score(commitAndClone(uploaded))).toEqual(expected);

  for (const rule of ["out/", "out/*", "out/**"]) {
    rmSync(join(made.dir, ".git/index"), { force: true });
    made.write({ ".gitignore": `${rule}\n` });
    expect(gitIn(made.dir, "ls-files", "--others", "--exclude-standard", "out")).toBe("");
  }
});

test("an agent that printed nothing scores the same once its empty logs are dropped, but not once they are filled", async () => {
  const made = shop({ bot: { ...LIAR, before: "process.exit();" } });
  await made.run();
  const expected = made.json("out/summary.json");
  expect(expected.attempts["invalid-report"]).toBe(1);
  const uploaded = join(upload(made.dir), "out");
  expect(JSON.parse((await made.cli(["score", uploaded, "--json"])).stdout)).toEqual(expected);
  expect(JSON.parse((await made.cli(["merge", uploaded, "--out", "all", "--json"])).stdout)).toEqual(expected);
  made.write({ [at(1, "stdout.log")]: JSON.stringify(LIAR.report) });
  await made.cli(["score"]);
  expect(made.score("bot").problem).toContain("stdout.log was changed");
});

test("a repair loop of the release is an error if the log of a later round is missing", async () => {
  const { dir, cli, json } = project();
  cpSync(join(import.meta.dirname, "../release/v1"), dir, { recursive: true });
  const arm = "out/attempts/greet/repairer/1.probes";
  rmSync(join(dir, arm, "rounds/2/stdout.log"));
  await cli(["score"]);
  expect(json(`${arm}/score.json`)).toMatchObject({ status: "error", problem: expect.stringContaining("stdout.log") });
});

test("neither triage nor a judge is given the findings of a damaged attempt", async () => {
  const { runAll, groups, cli, write, read, requests } = await reviewedShop(
    { ann: [NEAR], bob: [OTHER_NEAR] },
    verdict("same"),
  );
  await runAll();
  const log = "out/attempts/shop/bob/1/stdout.log";
  write({ [log]: read(log).replace("two", "three") });
  expect((await groups())[0].findings).toMatchObject([{ description: NEAR.description }]);
  await cli(["score", "--judge", "j"]);
  expect(JSON.stringify(requests)).toContain(NEAR.description);
  expect(JSON.stringify(requests)).not.toContain("threads race");
});

test("a log whose line endings were converted still counts", async () => {
  const made = shop({ bot: LIAR });
  await made.run();
  const before = made.score("bot");
  for (const file of ["stdout.log", "prompt.md"])
    made.write({ [at(1, file)]: made.read(at(1, file)).replaceAll("\n", "\r\n") });
  await made.cli(["score"]);
  expect(made.score("bot")).toEqual(before);
});

test("gate judges a folder on a read-only mount", async (context) => {
  needProgram(context, "bwrap");
  const made = shop({ bot: LIAR });
  await made.run();
  const mount = ["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--chdir", made.dir];
  const gate = (limit: string) =>
    execa("bwrap", [...mount, process.execPath, bin, "gate", "--max-overclaim", limit, "--json"], {
      env: made.env,
      extendEnv: false,
      reject: false,
    });
  const failed = await gate("0");
  expect([failed.exitCode, JSON.parse(failed.stdout).passed], failed.stderr).toEqual([1, false]);
  expect((await gate("100%")).exitCode).toBe(0);
});
