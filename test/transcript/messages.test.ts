import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readOutput as readToolOutput } from "../../src/transcript/messages/blocks.ts";
import { readOutput } from "../../src/transcript/output.ts";
import { scratch } from "../support/project.ts";
import { jsonl, readSaved } from "./logs.ts";

const ask = { role: "user", content: "Run the tests." };
const answer = { role: "assistant", content: "They fail." };
const call = { name: "run", arguments: '{"command":"pytest"}' };
const output = '{"exit_code": 1, "stdout": "1 failed"}';
const LISTS = {
  "Chat Completions": [
    ask,
    { role: "assistant", tool_calls: [{ id: "c", function: call }] },
    { role: "tool", tool_call_id: "c", content: output },
    answer,
  ],
  "legacy functions": [ask, { role: "assistant", function_call: call }, { role: "function", content: output }, answer],
  Responses: [
    ask,
    { type: "reasoning" },
    { type: "function_call", call_id: "c", ...call },
    { type: "function_call_output", call_id: "c", output },
    answer,
  ],
  Anthropic: [
    ask,
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "bash", input: { command: "pytest" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: output }] },
    answer,
  ],
};

it.each(Object.entries(LISTS))("reads a list in the form of %s, however it is stored", (_, messages) => {
  const documents = [messages, { messages }].flatMap((value) => [
    JSON.stringify(value),
    JSON.stringify(value, null, 2),
  ]);
  for (const text of [...documents, jsonl(...messages)]) {
    const log = readSaved({ log: text });
    expect(log).toMatchObject({ format: "message-list", finalMessage: "They fail.", gaps: [] });
    expect(log.results).toMatchObject([{ text: "1 failed", exitCode: 1, call: { action: { commands: ["pytest"] } } }]);
  }
});

it("reads a document that is longer than the head of a file", () => {
  const messages = [{ role: "system", content: "x".repeat(100_000) }, ...LISTS.Anthropic];
  expect(readSaved({ log: JSON.stringify({ model: "m1", messages }) })).toMatchObject({ model: "m1", toolCalls: 1 });
});

it("says that a list with no calls does not show the work", () => {
  expect(readSaved({ log: jsonl(ask, answer) }).gaps).toHaveLength(1);
  expect(readSaved({ log: jsonl({ tools: [], messages: [ask, answer] }) }).gaps).toEqual([]);
});

it.each([
  ["a list with no calls", JSON.stringify([ask, answer])],
  ["a report that carries its conversation", JSON.stringify({ findings: [], messages: LISTS.Anthropic })],
  ["a linter's output", JSON.stringify([{ filePath: "a.js", messages: [{ role: "user", line: 1 }] }])],
  ["prose that quotes a list", `The fault is in this request:\n${jsonl(...LISTS.Anthropic)}`],
])("takes %s as an attempt's final message", (_, text) => {
  expect(readOutput([join(scratch({ out: text }), "out")])).toMatchObject({ format: null, finalMessage: text });
});

describe("mini-swe-agent", () => {
  const submit = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";
  const read = (exit_status: string, submission: string, ...messages: unknown[]) => {
    const info = {
      exit_status,
      submission,
      config: { model: { model_name: "m1" } },
      model_stats: { instance_cost: 2 },
    };
    return readSaved({
      log: JSON.stringify({ info, messages: [ask, ...messages], trajectory_format: "mini-swe-agent-1" }),
    });
  };
  const block = (words: string, command: string, fence = "bash") => ({
    role: "assistant",
    content: `${words}\n\n\`\`\`${fence}\n${command}\n\`\`\``,
  });
  const observe = (content: string) => ({ role: "user", content });

  it.each(["bash", "mswea_bash_command"])("runs commands in %s blocks, and is one turn", (fence) => {
    const log = read(
      "Submitted",
      "diff --git a/a b/a",
      { role: "assistant", content: "No block." },
      observe("Give exactly one block."),
      block("Testing.", "pytest", fence),
      observe("<returncode>1</returncode>\n<output>\n1 failed\n</output>"),
      block("All pass.", submit, fence),
      observe("diff --git a/a b/a"),
    );
    expect(log).toMatchObject({ model: "m1", finalMessage: "All pass.", gaps: [], usage: { costUsd: 2 } });
    expect(log.results[0]).toMatchObject({ exitCode: 1, call: { turn: 1, action: { commands: ["pytest"] } } });
  });

  it("ends with the words of its last call, and what it submitted", () => {
    const tool_calls = [{ id: "c", function: { name: "bash", arguments: JSON.stringify({ command: submit }) } }];
    const log = read(
      "Submitted",
      "No faults.",
      { role: "assistant", content: "Done.", tool_calls },
      { role: "exit", content: "" },
    );
    expect(log).toMatchObject({ finalMessage: "Done.\n\nNo faults.", gaps: [] });
  });

  it("has no answer when it reached a limit", () => {
    expect(read("LimitsExceeded", "", block("Testing.", "pytest"))).toMatchObject({
      finalMessage: "",
      failure: { cause: "limit" },
    });
  });
});

it("keeps the text that a result nests beside its exit status", () => {
  const content = JSON.stringify({ exit_code: 0, note: "done", result: { stdout: "line 1" } });
  expect(readToolOutput(content)).toMatchObject({ text: 'done\n{"result":{"stdout":"line 1"}}', exitCode: 0 });
});
