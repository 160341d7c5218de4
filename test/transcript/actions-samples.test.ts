import { readdirSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { beforeEach, expect, test } from "vitest";
import { toAtif } from "../../src/transcript/atif/writer.ts";
import { needSamples, samples } from "../support/needs.ts";
import { readLogs, readSaved } from "./logs.ts";

beforeEach(needSamples);

const CLIS = ["claude-code", "codex", "gemini", "opencode"];
const FAILING = "cat src/missing.js";

function recorded(cli: string, scenario: string) {
  const cwd = join(samples, "recordings", cli, scenario);
  return readLogs(glob.sync(["stream.jsonl", "session/**/*.{json,jsonl}"], { cwd, absolute: true }));
}

const publicLog = (name: string) => readLogs([join(samples, "public-logs", name)]);

test.for(CLIS)("%s gives its commands, and the status of the one that failed", (cli) => {
  const { calls, results } = recorded(cli, "combined");
  const commands = calls.flatMap(({ action }) => (action.kind === "shell" ? action.commands : []));
  expect(commands).toEqual(expect.arrayContaining(["head -n 5 src/partial.js", FAILING]));
  const failed = results.filter(({ exitCode }) => exitCode);
  expect(failed).toMatchObject([{ exitCode: 1, call: { action: { kind: "shell", commands: [FAILING] } } }]);
});

test.for(["claude-code", "gemini", "opencode"])("%s gives its reads and searches", (cli) => {
  const actions = recorded(cli, "combined").calls.map(({ action }) => action);
  const wanted = [
    { kind: "read", paths: [expect.stringMatching(/src\/partial\.js$/)], lines: [10, cli === "gemini" ? 20 : 21] },
    { kind: "search", over: "contents", pattern: "NEEDLE" },
    { kind: "search", over: "names", pattern: "**/*.js" },
  ];
  expect(actions).toEqual(expect.arrayContaining(wanted.map((action) => expect.objectContaining(action))));
  expect(actions.filter(({ kind }) => kind === "other")).toEqual([]);
});

test.for(CLIS)("%s gives the call that started a subagent", (cli) => {
  const { calls } = recorded(cli, cli === "claude-code" ? "subagent-background" : "subagent");
  const delegations = calls.filter(({ action }) => action.kind === "delegate");
  expect(delegations).toMatchObject([{ actor: "", action: { prompt: "SUB-TASK read src/sub.js" } }]);
});

test.for(CLIS)("every recorded call of %s has a time and the first turn, and keeps its action in ATIF", (cli) => {
  const scenarios = readdirSync(join(samples, "recordings", cli)).filter((name) => !name.endsWith(".jsonl"));
  expect(scenarios.length).toBeGreaterThan(4);
  for (const scenario of scenarios) {
    const log = recorded(cli, scenario);
    for (const { time } of [...log.calls, ...log.results]) expect.soft(Date.parse(time ?? ""), scenario).not.toBeNaN();
    for (const { turn } of log.calls) expect.soft(turn, scenario).toBe(1);
    const exported = readSaved({ t: JSON.stringify(toAtif(log.events, { name: cli, id: scenario })) });
    const actionsIn = ({ calls }: typeof log) =>
      calls.filter(({ actor, name }) => actor === "" && name !== "observation").map(({ action }) => action);
    expect.soft(actionsIn(exported), scenario).toEqual(actionsIn(log));
  }
});

test("a public Codex log gives its patch, folders and exit statuses", () => {
  const { calls, results } = publicLog("codex-shell.jsonl");
  const made = calls.filter(({ implicit }) => !implicit).map(({ action }) => action);
  expect(made.slice(0, 2)).toMatchObject([
    { kind: "shell", commands: ["mkdir -p myapp"], folder: "/Users/user/agent-sample" },
    { kind: "edit", paths: ["myapp/hoge.py"] },
  ]);
  const statuses = results.filter(({ call }) => call.action.kind === "shell").map(({ exitCode }) => exitCode);
  expect(statuses.toSorted()).toEqual([0, 0, 1, 1]);
});

test("a public Gemini log gives its edits, of which one failed", () => {
  const edits = publicLog("gemini-edit.json").results.filter(({ call }) => call.action.kind === "edit");
  const call = { action: { paths: ["/Users/user/projects/testing-git/index.ts"] } };
  expect(edits).toMatchObject([
    { call, isError: true },
    { call, isError: false },
  ]);
});

test.for(["claude-offsets", "claude-delegating", "claude-progress"])("only bookkeeping in %s is no action", (name) => {
  const { calls } = publicLog(`${name}.jsonl`);
  const others = calls.filter(({ action, implicit }) => action.kind === "other" && !implicit).map((call) => call.name);
  expect(others.filter((tool) => tool !== "TodoWrite" && tool !== "Skill")).toEqual([]);
  expect(calls.some(({ action }) => action.kind === "read")).toBe(true);
});
