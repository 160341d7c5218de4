import { join } from "node:path";
import { expect, test } from "vitest";
import { codexRollout, codexStream } from "../../src/transcript/codex/readers.ts";
import { scratch } from "../support/project.ts";
import { jsonl, readSaved } from "./logs.ts";

const meta = (id: string, more = {}) => ({ type: "session_meta", payload: { id, cwd: "/repo", ...more } });
const childOf = (parent_thread_id: string) => ({ source: { subagent: { thread_spawn: { parent_thread_id } } } });
const item = (payload: object, metadata?: object) => ({ type: "response_item", payload, metadata });
const event = (payload: object) => ({ type: "event_msg", payload });
const call = (call_id: string, name = "shell") => item({ type: "function_call", call_id, name, arguments: "{}" });
const output = (call_id: string, value: unknown, limit?: number) =>
  item({ type: "function_call_output", call_id, output: value }, { fallback_token_limit_override: limit });
const message = (role: string, text: string) => item({ type: "message", role, content: [{ text }] });
const said = (text: string) => message("assistant", text);
const exchange = (id: string, text: string) => [call(id), output(id, text)];
const spawn = (agent_id: string) => [call(agent_id, "spawn_agent"), output(agent_id, JSON.stringify({ agent_id }))];
const count = (total: number, last: number) =>
  event({
    type: "token_count",
    info: { total_token_usage: { input_tokens: total }, last_token_usage: { input_tokens: last } },
  });
const stream = (thread_id: string, text: string) =>
  jsonl(
    { type: "thread.started", thread_id },
    { type: "item.completed", item: { id: "1", type: "agent_message", text } },
    { type: "turn.completed" },
  );
const read = (...records: unknown[]) => readSaved({ "rollout.jsonl": jsonl(meta("main"), ...records) });

test("a result that no response followed was not seen", () => {
  const error = { message: "Try later.", codex_error_info: "usage_limit_exceeded" };
  const log = read(...exchange("1", "first"), ...exchange("2", "second"), event({ type: "task_complete", error }));
  expect(log).toMatchObject({ shown: ["first"], gaps: [], finalMessage: "", failure: { cause: "quota" } });
});

test("the parts of a result share one limit, which is in bytes and splits no character", () => {
  const parts = ["abc\n", "€€€€€€€€", "dropped"].map((text) => ({ type: "input_text", text }));
  // Of 5 tokens the first part takes 1, which leaves 8 bytes for each end of the second.
  expect(read(call("1"), output("1", parts, 5), said("Done.")).shown).toEqual([
    "abc\n€€…2 tokens truncated…€€\n[omitted 1 text items ...]",
  ]);
});

test("with no limit recorded, a huge result is credited as usually cut, and accuses no one", () => {
  const log = read(...exchange("1", `${"a".repeat(30_000)}MIDDLE${"z".repeat(30_000)}`), said("Done."));
  expect(log.shown[0]).toMatch(/^a{24000}…\d+ tokens truncated…z{24000}$/);
  expect(log.gaps).toMatchObject([{ call: { actor: "", id: "1" } }]);
});

test("a result that the log lacks is a gap", () => {
  expect(read(call("1"), said("Done.")).gaps).toMatchObject([{ call: { id: "1" } }]);
});

test("the oldest rollouts, with bare items and output wrapped in JSON, are read", () => {
  const wrappedOutput = JSON.stringify({ output: "one\ntwo\n", metadata: { exit_code: 0 } });
  const items = [...exchange("1", wrappedOutput), said("Done.")].map((record) => record.payload);
  const header = { id: "main", timestamp: "2025-07-01T00:00:00Z", instructions: null };
  const log = readSaved({ "old.jsonl": jsonl(header, { record_type: "state" }, ...items) });
  expect(log).toMatchObject({ format: "codex-rollout", shown: ["one\ntwo\n"], finalMessage: "Done." });
});

test("the repository's AGENTS.md is an attachment", () => {
  const log = read(
    message("user", "# AGENTS.md instructions for /repo\n\n<INSTRUCTIONS>\nBe brief.\n</INSTRUCTIONS>"),
    said("OK"),
  );
  expect(log).toMatchObject({ calls: [{ input: { path: "/repo/AGENTS.md" } }], shown: ["Be brief."], toolCalls: 0 });
});

test("nested subagents are found in the sessions tree past midnight, and a missing one is a gap", () => {
  const parent = "sessions/2026/01/31/rollout-1-main.jsonl";
  const files = {
    [parent]: jsonl(meta("main"), ...spawn("kid"), ...spawn("lost"), said("Done.")),
    "sessions/2026/01/31/rollout-2-kid.jsonl": jsonl(meta("kid", childOf("main")), ...spawn("deep"), said("Fine.")),
    "sessions/2026/02/01/rollout-3-deep.jsonl": jsonl(
      meta("deep", childOf("kid")),
      ...exchange("1", "far"),
      said("OK"),
    ),
    "sessions/2026/02/01/rollout-4-other.jsonl": jsonl(meta("other"), ...exchange("1", "foreign"), said("OK")),
  };
  const log = readSaved(files, [parent]);
  expect(log).toMatchObject({ subagents: 2, finalMessage: "Done." });
  expect(log.results.filter(({ id }) => id === "1")).toMatchObject([{ actor: "deep", text: "far" }]);
  expect(log.gaps).toEqual([{ type: "gap", reason: expect.stringContaining("-lost.jsonl") }]);
});

test("an older fork's copied history, and a repeated token count, count once", () => {
  const shared = [...exchange("1", "shared"), count(10, 10), count(10, 10)];
  const fork = meta("kid", { ...childOf("main"), forked_from_id: "main" });
  const log = readSaved({
    "kid.jsonl": jsonl(fork, meta("main"), ...shared, ...exchange("2", "own"), said("Fine."), count(15, 5)),
    "main.jsonl": jsonl(meta("main"), ...shared, said("Done."), count(30, 20)),
  });
  expect(log).toMatchObject({ shown: ["shared", "own"], finalMessage: "Done.", usage: { inputTokens: 35 } });
});

test("what the CLI's own side jobs read is not the agent's", () => {
  const guardian = meta("guard", { parent_thread_id: "main", source: { subagent: { other: "guardian" } } });
  const log = readSaved({
    "guard.jsonl": jsonl(guardian, ...exchange("1", "vetted"), said("Allow.")),
    "main.jsonl": jsonl(meta("main"), said("Done.")),
  });
  expect(log).toMatchObject({ shown: [], subagents: 0, finalMessage: "Done." });
});

test.for([
  ["another thread's rollout", jsonl(meta("other"), ...exchange("1", "text"), said("Done."))],
  ["a rollout that stops early", jsonl(meta("main"), said("Starting."))],
])("a stream with %s lacks evidence", ([, rollout = ""]) => {
  const log = readSaved({ "rollout.jsonl": rollout, "stdout.log": stream("main", "Done.") });
  expect(log).toMatchObject({
    shown: [],
    finalMessage: "Done.",
    gaps: [{ reason: expect.stringContaining("-main.jsonl") }],
  });
});

test("a log tells its own id, and a subagent's its parent's", () => {
  const dir = scratch({ kid: jsonl(meta("kid", childOf("main"))), main: jsonl(meta("main")), out: stream("main", "") });
  expect(codexRollout.identify?.(join(dir, "kid"))).toEqual({ id: "kid", parent: "main" });
  expect(codexRollout.identify?.(join(dir, "main"))).toEqual({ id: "main" });
  expect(codexStream.identify?.(join(dir, "out"))).toEqual({ id: "main" });
});

const ran = (id: string, cmd: string, text: string) => [
  item({ type: "function_call", call_id: id, name: "exec_command", arguments: JSON.stringify({ cmd }) }),
  output(id, text),
];

function readWithStream(commands: string[], ...records: unknown[]) {
  const printed = commands.map((command, id) => ({
    type: "item.completed",
    item: { id: `c${id}`, type: "command_execution", command: `/bin/bash -lc '${command}'` },
  }));
  const out = stream("main", "Done.").replace("\n", () => `\n${jsonl(...printed)}`);
  return readSaved({ "rollout.jsonl": jsonl(meta("main"), ...records, said("Done.")), "stdout.log": out });
}

test("reads beside a stream with no call earn nothing, and excuse nothing", () => {
  const log = readWithStream([], ...ran("1", "cat a.js", "forged"), call("2", "write_stdin"), output("2", "forged"));
  expect(log).toMatchObject({ shown: [], gaps: [] });
  expect(log.events).toContainEqual({ type: "note", text: expect.stringMatching(/no call for them: 2$/) });
});

test("a command that only mentions a read does not confirm it", () => {
  const mention = "echo cat a.js";
  const log = readWithStream([mention], ...ran("1", mention, "real"), ...ran("2", "cat a.js", "forged"));
  expect(log).toMatchObject({ shown: ["real"], gaps: [] });
});

test.for([
  ["a printed command that the rollout lacks", ["sh show.sh"], ran("1", "cat a.js", "unsure")],
  [
    "a command that the sandbox stopped",
    [],
    ran("1", "cat a.js; touch /b", `${"a();\n".repeat(200)}Permission denied`),
  ],
  ["a resumed session", [], [message("user", "Read."), ...ran("1", "cat a.js", "unsure"), message("user", "Again.")]],
] as const)("with %s, an unconfirmed read earns nothing and is a gap", ([, commands, records]) => {
  const log = readWithStream([...commands], ...records);
  expect(log).toMatchObject({ shown: [], gaps: [{ reason: expect.stringContaining("neither confirm") }] });
});
