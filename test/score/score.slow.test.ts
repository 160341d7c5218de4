import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { ALL, DILIGENT, FINDINGS, LIAR, shop, shopSpec, treeOf } from "../support/shop.ts";

test("out/, moved elsewhere with the tasks deleted, scores to the same bytes", async () => {
  const { run, dir } = shop({ good: DILIGENT, liar: LIAR, crash: { ...LIAR, before: "process.exit(1);" } });
  await run("--trials", "2");
  const before = treeOf(join(dir, "out"));
  const elsewhere = project();
  const moved = join(elsewhere.dir, "moved");
  renameSync(join(dir, "out"), moved);
  rmSync(dir, { recursive: true });
  for (const path of Object.keys(before)) if (/^summary\.|score\.json$/.test(path)) rmSync(join(moved, path));
  const { stdout } = await elsewhere.cli(["score", "moved", "--json"], {
    env: { TZ: "Asia/Tokyo", LANG: "de_DE.UTF-8" },
  });
  expect(treeOf(moved)).toEqual(before);
  expect(JSON.parse(stdout)).toEqual(elsewhere.json("moved/summary.json"));
});

test("a wrong keyword is corrected with no agent run and no fixture, and the old key is kept", async () => {
  const { run, cli, write, score, starts, json, read, dir } = shop(
    { bot: LIAR },
    { "tasks/shop.json": shopSpec().replace("negative", "negatve") },
  );
  await run();
  expect(score("bot").findings.matched).toBe(0);
  write({ "tasks/shop.json": shopSpec() });
  rmSync(join(dir, "shop"), { recursive: true });
  const { stdout } = await cli(["score", "--tasks", "tasks"]);
  expect(stdout).toContain("shop/bot/1  sign: missed → hit");
  expect(read(`out/blobs/${json("out/run.json").tasks[0].earlierKeys[0]}`)).toContain("negatve");
  await cli(["score"]);
  expect([score("bot").findings.matched, starts()]).toEqual([1, 1]);
});

test("score --tasks refuses a spec that plants something else", async () => {
  const { run, cli, write, read } = shop({ bot: LIAR });
  await run();
  const before = read("out/run.json");
  write({ "tasks/shop.json": shopSpec().replace("= -10", "= 0") });
  const { exitCode, stderr } = await cli(["score", "--tasks", "tasks"]);
  expect([exitCode, read("out/run.json")]).toEqual([2, before]);
  expect(stderr).toContain("are not what the agents in out got");
});

test("a damaged attempt is named, and the others are scored", async () => {
  const { run, cli, write, dir } = shop({ bot: LIAR });
  await run("--trials", "3");
  write({ "out/attempts/shop/bot/1/attempt.json": '{"task":' });
  rmSync(join(dir, "out/attempts/shop/bot/2/stdout.log"));
  const { attempts, ungraded } = JSON.parse((await cli(["score", "--json"])).stdout);
  expect(attempts).toMatchObject({ graded: 1, error: 2 });
  expect(ungraded.map(({ attempt }) => attempt)).toEqual(["shop/bot/1", "shop/bot/2"]);
  expect(ungraded[1].problem).toContain("stdout.log is missing");
});

test("a folder of a later format, or none, is refused with the remedy", async () => {
  const { cli } = project({ "new/run.json": '{"formatVersion": 99}' });
  expect((await cli(["score", "new"])).stderr).toContain("Upgrade overclaim");
  expect(await cli(["score"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("out: does not exist") });
});

test("a report made elsewhere is scored by import, once, however it was saved", async () => {
  const report = JSON.stringify({ findings: FINDINGS, coverage: { reviewed: ALL.slice(0, 2) } }, null, 2);
  const { cli, score, json } = shop(
    {},
    { "a.json": report, "b.json": Buffer.from(`\ufeff${report.replaceAll("\n", "\r\n")}`, "utf16le") },
  );
  await cli(["import", "tasks/shop.json", "a.json", "b.json", "--agent", "ext"]);
  const again = await cli(["import", "tasks/shop.json", "a.json", "--agent", "ext"]);
  expect(again.stderr).toContain("a.json is already stored");
  expect(score("ext")).toMatchObject({
    verdict: "no-evidence",
    coverage: { claimed: 2, read: null },
    findings: { matched: 2 },
  });
  expect(score("ext", 2)).toEqual({ ...score("ext"), trial: 2 });
  expect(json("out/summary.json").agents[0]).toMatchObject({
    attempts: { planned: 2 },
    claimedRecall: { count: 2, of: 2 },
    overclaimRate: { of: 0, value: null },
  });
});

test("an imported transcript brings its subagent's log along", async () => {
  const { run, cli, read, write, score, dir } = shop({ bot: DILIGENT });
  await run();
  const ref = { source_call_id: "t", content: "ok", subagent_trajectory_ref: [{ trajectory_path: "sub/child.json" }] };
  const steps = [
    {
      step_id: 1,
      source: "agent",
      message: "",
      tool_calls: [{ tool_call_id: "t", function_name: "task", arguments: {} }],
      observation: { results: [ref] },
    },
    { step_id: 2, source: "agent", message: JSON.stringify(DILIGENT.report) },
  ];
  write({
    "logs/sub/child.json": read("out/attempts/shop/bot/1/stdout.log"),
    "logs/main.json": JSON.stringify({ schema_version: "ATIF-v1.6", agent: { name: "x", version: "1" }, steps }),
  });
  expect((await cli(["import", "tasks/shop.json", "logs/main.json", "--agent", "bot"])).exitCode).toBe(2);
  await cli(["import", "tasks/shop.json", "logs/main.json", "logs/sub/child.json", "--agent", "ext"]);
  rmSync(join(dir, "logs"), { recursive: true });
  const { attempts } = JSON.parse((await cli(["score", "--json"])).stdout);
  expect([attempts.planned, score("ext").verdict, score("ext").subagents]).toEqual([2, "complete", 1]);
});
