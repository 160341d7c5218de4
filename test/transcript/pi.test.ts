import { expect, it } from "vitest";
import { jsonl, readSaved } from "./logs.ts";

type Message = Record<string, unknown>;
const at = (second: number) => new Date(Date.UTC(2026, 4, 1, 10, 0, second)).toISOString();
const header = { type: "session", version: 3, id: "s", cwd: "/ws", timestamp: at(0) };
const usage = { input: 10, cacheRead: 5, cacheWrite: 1, output: 2, cost: { total: 0.25 } };
const ask = (content: string) => ({ role: "user", content });
const say = (text: string) => ({ role: "assistant", model: "m1", usage, content: [{ type: "text", text }] });
const use = (id: string, name: string, args: Message) => ({
  ...say(""),
  content: [{ type: "toolCall", id, name, arguments: args }],
});
const give = (toolCallId: string, text: string, isError = false) => ({
  role: "toolResult",
  toolCallId,
  toolName: "bash",
  content: [{ type: "text", text }],
  isError,
});
const chain = (...messages: Message[]) =>
  messages.map((message, index) => ({
    type: "message",
    id: `e${index + 1}`,
    parentId: `e${index}`,
    timestamp: at(index + 1),
    message,
  }));
const read = (...records: unknown[]) => readSaved({ "s.jsonl": jsonl(...records) });
const failedRun = [
  ask("Go."),
  use("1", "bash", { command: "make" }),
  give("1", "no\n\nCommand exited with code 2", true),
  say("It fails."),
];

it("reads a session and the printed stream alike", () => {
  for (const records of [chain(...failedRun), failedRun.map((message) => ({ type: "message_end", message }))]) {
    const log = read(header, ...records);
    expect(log).toMatchObject({ format: "pi-session", cwd: "/ws", model: "m1", finalMessage: "It fails.", gaps: [] });
    expect(log.usage).toEqual({ inputTokens: 32, outputTokens: 4, cachedTokens: 10, costUsd: 0.5 });
    expect(log.results).toMatchObject([{ exitCode: 2, call: { action: { kind: "shell", commands: ["make"] } } }]);
  }
});

it("keeps the edits of a branch that was left, and misses no result of it", () => {
  const entries = chain(ask("Go."), use("1", "write", { path: "a.js", content: "x" }), ask("Other way."), say("Done."));
  const log = read(header, ...entries.map((entry) => (entry.id === "e3" ? { ...entry, parentId: "e1" } : entry)));
  expect(log).toMatchObject({
    finalMessage: "Done.",
    gaps: [],
    calls: [{ action: { kind: "edit", paths: ["a.js"] } }],
  });
});

it("takes a fork's copied entries as evidence only", () => {
  const log = read(
    { ...header, timestamp: at(5), parentSession: "/old.jsonl" },
    ...chain(...failedRun, ask("Sure?"), say("Yes.")),
  );
  expect(log.events.flatMap((event) => (event.type === "message" ? event.text : []))).toEqual(["Sure?", "Yes."]);
  expect(log.results).toContainEqual(expect.objectContaining({ exitCode: 2 }));
  expect(log.usage?.outputTokens).toBe(2);
});

it("drops the calls of a response that failed, and names the cause", () => {
  const broken = { ...use("1", "bash", { command: "make" }), stopReason: "error", errorMessage: "401 no key" };
  expect(read(header, ...chain(ask("Go."), broken))).toMatchObject({ calls: [], failure: { cause: "auth" } });
});

it("reports an extension's subagent as a gap", () => {
  expect(
    read(header, ...chain(ask("Go."), use("1", "subagent", { task: "Look." }), give("1", "ok"), say("Done."))).gaps,
  ).toHaveLength(1);
});
