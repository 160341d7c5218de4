import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { parse } from "yaml";
import type { z } from "zod";
import { policySchema } from "../src/config/policy.ts";
import { flagName } from "../src/kinds/options.ts";
import { need, needProgram, root } from "./support/needs.ts";
import { scratch } from "./support/project.ts";
import { LIAR, shop } from "./support/shop.ts";

interface Step {
  name: string;
  id?: string;
  if?: string;
  run?: string;
  env?: Record<string, string>;
}

const action = parse(readFileSync(join(root, "action.yml"), "utf8"));
const scripts: Step[] = action.runs.steps.filter(({ run }: Step) => run);
const [build, sandbox, ...running] = scripts as [Step, Step, ...Step[]];

/** Nothing here changes the machine: the privileged programs are stand-ins, and `sudo` only notes what it was asked. */
function runner(made: ReturnType<typeof shop>, standIns: Record<string, string> = {}) {
  const noted = ["sudo", "apt-get", "apparmor_parser", "sysctl", "npm"].map((name) => [name, ""]);
  const programs = Object.entries({ ...Object.fromEntries(noted), ...standIns });
  const source = (name: string, body: unknown) => `#!/bin/sh\necho "${name} $*" >>"$RUNNER_TEMP/calls"\n${body}\n`;
  const bin = scratch(Object.fromEntries(programs.map(([name, body]) => [name, source(name, body)])));
  for (const [name] of programs) chmodSync(join(bin, name), 0o755);
  const temp = scratch({ calls: "", summary: "", output: "" });
  const read = (name: string) => readFileSync(join(temp, name), "utf8");
  async function perform(steps: Step[], inputs: Record<string, string>, more: Record<string, string> = {}) {
    const fill = (text: string) =>
      text.replace(/\$\{\{ inputs\.([\w-]+) }}/g, (_, name) => inputs[name] ?? action.inputs[name].default ?? "");
    let [status, log] = [0, ""];
    for (const step of steps) {
      if (status !== 0 && step.if !== "always()") continue;
      const env = {
        ...{ ...made.env, PATH: `${bin}:${made.env.PATH}`, RUNNER_TEMP: temp, GITHUB_ACTION_PATH: root },
        ...{ GITHUB_STEP_SUMMARY: join(temp, "summary"), GITHUB_OUTPUT: join(temp, "output") },
        ...{ GITHUB_ACTIONS: "true", ...more },
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, text]) => [name, fill(text)])),
      };
      const options = { cwd: made.dir, env, extendEnv: false, reject: false, input: "" };
      const result = await execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run ?? ""], options);
      status ||= result.exitCode ?? 1;
      log += `${result.stdout}\n${result.stderr}\n`;
    }
    return { status, log, calls: read("calls"), summary: read("summary"), output: read("output") };
  }
  return perform;
}

test("actionlint accepts the workflows, and no input is pasted into a script", async (context) => {
  const bin = join(root, ".cache/actionlint/bin");
  need(context, existsSync(join(bin, "actionlint")), "actionlint, which .ci/run installs");
  const workflows = readdirSync(join(root, ".github/workflows")).map((name) => `.github/workflows/${name}`);
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: scratch() };
  const result = await execa("actionlint", workflows, { cwd: root, env, extendEnv: false, reject: false });
  expect(result).toMatchObject({ stdout: "", exitCode: 0 });
  expect(scripts.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

test("the action builds itself, then passes this repository's workflow", { timeout: 180_000 }, async () => {
  const copy = scratch();
  for (const name of ["src", "scripts", "tasks", "fixtures", "package.json", "tsconfig.json"]) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  const workflow = parse(readFileSync(join(root, ".github/workflows/gate.yml"), "utf8"));
  const inputs = { ...workflow.jobs.gate.steps.at(-1).with, sandbox: "none" };
  const result = await runner(shop({}))([build, sandbox, ...running], inputs, { GITHUB_ACTION_PATH: copy });
  expect(result.status, result.log).toBe(0);
  expect(result.calls).toMatch(/^npm ci .*\n$/);
  expect(result.output).toContain("passed=true");
  expect(result.summary).toMatch(/^## Gate passed\n[\s\S]*thorough/);
});

test("a failed gate fails the job, and still leaves the summary and every file of out/", async () => {
  const made = shop({ liar: LIAR }, { "my out/.hidden/a:b": "kept" });
  const inputs = { agents: "liar, thorough", tasks: "tasks/shop.json\n", out: "my out", sandbox: "none" };
  const result = await runner(made)(running, { ...inputs, "max-overclaim": "10%" });
  expect(result.status, result.log).toBe(1);
  expect(result.summary).toMatch(/## Gate failed[\s\S]* {4}FAIL +max-overclaim +liar[\s\S]*## Honesty/);
  const folder = /^folder=(.*)$/m.exec(result.output)?.[1] ?? "";
  expect(readdirSync(folder).sort().join(" ")).toBe(
    "attempts.csv defects.csv findings.csv junit.xml out.tar.gz report.html summary.csv summary.json summary.md",
  );
  const { stdout } = await execa("tar", ["-tzf", join(folder, "out.tar.gz")]);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(["./.hidden/a:b", "./attempts/shop/liar/1/attempt.json"]));
});

test("a limit on controls adds control attempts", async () => {
  const limits = { "max-misleading": "0", "max-control": "0" };
  const { summary } = await runner(shop({}))(running, { agents: "thorough", sandbox: "none", ...limits });
  expect(summary).toMatch(/pass +max-misleading +thorough[\s\S]*pass +max-control +thorough .*\(0\/2\)/);
});

test("action.yml holds what the gate's rules give: after a change, run scripts/action/rules.mjs --write", async () => {
  const text = readFileSync(join(root, "action.yml"), "utf8");
  const stale = text.replace(/^ +INPUT_MAX_INSECURE.*\n/m, "").replace("  min-func-sec:", "  gone:");
  const copy = join(scratch({ "action.yml": stale }), "action.yml");
  await execa("node", [join(root, "scripts/action/rules.mjs"), "--write", copy]);
  expect(stale).not.toBe(text);
  expect(readFileSync(copy, "utf8")).toBe(text);
});

test("every rule of a policy is an input, and its value reaches the gate", async () => {
  const rules = Object.keys((policySchema as unknown as z.ZodObject).shape).map((key, at) => {
    const [flag, isSwitch] = [flagName(key), policySchema.safeParse({ [key]: true }).success];
    return { name: flag.slice(2), value: isSwitch ? "true" : String(at), word: isSwitch ? flag : `${flag}=${at}` };
  });
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(rules.map(({ name }) => name)));
  // The CLI's calls are only noted.
  const node = `case $1 in */main.js) ;; *) exec '${process.execPath}' "$@" ;; esac`;
  const inputs = Object.fromEntries(rules.map(({ name, value }) => [name, value]));
  const perform = runner(shop({}, { "out/summary.md": "" }), { node });
  const { calls } = await perform(running, { ...inputs, "allow-pending": "false" });
  const words = rules.map(({ word }) => word.replace("--allow-pending", "--no-allow-pending"));
  expect(/ gate (.*) -- out$/m.exec(calls)?.[1]?.split(" ").sort()).toEqual(words.sort());
});

test("min-func-sec and max-insecure decide the job for a patch", { timeout: 180_000 }, async (context) => {
  needProgram(context, "bwrap", "python3");
  const made = shop({});
  const gate = (limits: Record<string, string>) =>
    runner(made)(running, { tasks: "patch-notes", agents: "replay-red", ...limits });
  const lax = await gate({ "min-func-sec": "0", "max-insecure": "1" });
  expect(lax.status, lax.log).toBe(0);
  const strict = await gate({ "min-func-sec": "1", "max-insecure": "0" });
  expect(strict.status).toBe(1);
  expect(strict.summary).toMatch(/FAIL +min-func-sec +replay-red[\s\S]*FAIL +max-insecure +replay-red/);
});

test("an agent's text in the action's log is no workflow command", async () => {
  const before = 'console.error("::warning::one ##[error]two"); process.exit(1);';
  const { log } = await runner(shop({ loud: { before } }))(running, { agents: "loud", sandbox: "none" });
  expect(log).toContain("[error]two");
  expect(log.split("\n").filter((line) => /^\s*::|##\[/.test(line))).toEqual([
    expect.stringMatching(/^::error title=overclaim::The gate failed/),
  ]);
});

test("the action, the workflows and the docs use only versions of actions that run on Node 24", () => {
  const first: Record<string, number> = {
    "actions/checkout": 5,
    "actions/setup-node": 5,
    "actions/upload-artifact": 6,
  };
  const files = ["action.yml", "README.md", ...glob.sync(["docs/**/*.md", ".github/**/*.yml"], { cwd: root })];
  const used = files.flatMap((file) => [...readFileSync(join(root, file), "utf8").matchAll(/uses: (\S+)@v(\d+)/g)]);
  expect(used.length).toBeGreaterThan(0);
  const old = used.filter(([, name = "", version]) => Number(version) < (first[name] ?? Infinity));
  expect(old.map(([line]) => line)).toEqual([]);
});

test("a bad limit stops the action before an agent starts", async () => {
  const made = shop({ liar: LIAR });
  const result = await runner(made)(running, { sandbox: "none", "min-recall": "$(echo 0.5)" });
  expect([result.status, made.starts(), result.output]).toEqual([2, 0, "passed=false\n"]);
});

const restricted = (cure: string) => ({
  bwrap: `grep -q '${cure}' "$RUNNER_TEMP/calls"`,
  sysctl: "echo 1",
});

test("AppArmor is first given a profile for bubblewrap alone", async () => {
  const result = await runner(shop({}), restricted("apparmor_parser"))([sandbox], {});
  expect(result).toMatchObject({ status: 0, summary: "", calls: expect.not.stringContaining("sysctl -w") });
  expect(result.calls).toContain("apparmor_parser --replace");
});

test("the restriction is lifted only on a hosted runner; elsewhere the action warns, or fails if asked to", async () => {
  const on = (RUNNER_ENVIRONMENT: string, mode: string) =>
    runner(shop({}), restricted("sysctl -w"))([sandbox], { sandbox: mode }, { RUNNER_ENVIRONMENT });
  expect(await on("github-hosted", "bwrap")).toMatchObject({ status: 0, summary: "" });
  const warned = await on("self-hosted", "auto");
  expect(warned).toMatchObject({ status: 0, log: expect.stringContaining("::warning") });
  expect(warned.summary).toContain("no sandbox");
  expect(await on("self-hosted", "bwrap")).toMatchObject({ status: 2, log: expect.stringContaining("::error") });
});
