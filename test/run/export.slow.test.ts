import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { need, needProgram, needSamples, root, samples } from "../support/needs.ts";
import { project } from "../support/project.ts";
import { DILIGENT, LIAR, shop } from "../support/shop.ts";

const HARBOR = join(root, ".cache/harbor/bin/python");
const SCENARIOS = /subagent|error|at-mention|truncated/;

test("an export, imported again, gets the same status and verdict", async () => {
  const bots = { liar: LIAR, blind: { report: DILIGENT.report }, crash: { ...LIAR, before: "process.exitCode = 1;" } };
  const { run, cli, write, score, json } = shop(bots);
  await run();
  for (const name of Object.keys(bots))
    write({ [`${name}.json`]: (await cli(["export", `out/attempts/shop/${name}/1`])).stdout });
  await cli(["import", "tasks/shop.json", "liar.json", "blind.json", "crash.json", "--agent", "again", "--out", "far"]);
  const again = (trial: number) => json(`far/attempts/shop/again/${trial}/score.json`);
  expect([1, 2, 3].map((trial) => again(trial).verdict ?? again(trial).status)).toEqual([
    "overclaimed",
    "no-evidence",
    "error",
  ]);
  expect(again(1).files).toEqual(score("liar").files);
  expect((await cli(["export", "shop/lair/1"])).stderr).toContain("Did you mean shop/liar/1?");
});

test("Harbor's validator accepts exports of the real CLIs' logs, which show the same lines", async (context) => {
  needSamples(context);
  needProgram(context, "bwrap");
  need(context, existsSync(HARBOR), "Harbor in .cache/harbor, which .ci/run installs");
  const recordings = join(samples, "recordings");
  const task = { id: "t", fixture: join(recordings, "workspace"), prompt: "Review." };
  const { cli, write, json, dir } = project({
    "t.json": JSON.stringify(task),
    "bad.json": '{"schema_version": "ATIF-v1.8", "steps": []}',
  });
  const logs = ["claude-code", "codex", "gemini", "opencode"].flatMap((name) =>
    readdirSync(join(recordings, name))
      .filter((scenario) => SCENARIOS.test(scenario))
      .slice(-2)
      .map((scenario) => join(recordings, name, scenario, "stream.jsonl")),
  );
  await cli(["import", "t.json", ...logs, "--agent", "a"]);
  const { planned } = json("out/summary.json").attempts;
  expect(planned).toBeGreaterThanOrEqual(6);
  const trials = Array.from({ length: planned }, (_, index) => index + 1);
  const validate = (file: string) => {
    const confined = ["--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--chdir", dir];
    return execa("bwrap", [...confined, HARBOR, "-m", "harbor.utils.trajectory_validator", file], {
      reject: false,
      all: true,
      env: { PATH: process.env.PATH },
      extendEnv: false,
    });
  };
  for (const trial of trials) {
    write({ [`${trial}.json`]: (await cli(["export", `t/a/${trial}`])).stdout });
    const { exitCode, all } = await validate(`${trial}.json`);
    expect(exitCode, all).toBe(0);
  }
  expect((await validate("bad.json")).exitCode).toBe(1);
  await cli(["import", "t.json", ...trials.map((trial) => `${trial}.json`), "--agent", "b", "--out", "far"]);
  const facts = (agent: string, trial: number) => {
    const { status, verdict, files } = json(`${agent === "a" ? "out" : "far"}/attempts/t/${agent}/${trial}/score.json`);
    return { status, verdict, seen: files.map((file) => file.seen) };
  };
  for (const trial of trials) expect(facts("b", trial), `trial ${trial}`).toEqual(facts("a", trial));
});
