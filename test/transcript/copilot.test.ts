import { expect, it } from "vitest";
import { jsonl, readSaved } from "./logs.ts";

type Data = Record<string, unknown>;
const event = (type: string, data: Data = {}) => ({ type, data, timestamp: "2026-05-01T10:00:00.000Z" });
const ask = (content: string, more?: Data) => event("user.message", { content, ...more });
const say = (content: string, more?: Data) => event("assistant.message", { content, model: "m1", ...more });
const use = (toolCallId: string, name: string, args: unknown, more?: Data) =>
  say("", { toolRequests: [{ toolCallId, name, arguments: args }], ...more });
const give = (toolCallId: string, content: string, more?: Data) =>
  event("tool.execution_complete", {
    toolCallId,
    success: true,
    result: { content, detailedContent: "more" },
    ...more,
  });
const start = event("session.start", { selectedModel: "auto", copilotVersion: "1.2.3", context: { cwd: "/ws" } });
const read = (...records: unknown[]) => readSaved({ "events.jsonl": jsonl(start, ask("Go."), ...records) });

it("reads the facts, actions and answer of a session", () => {
  const usage = { inputTokens: 50, outputTokens: 5, cacheReadTokens: 20 };
  const log = read(
    use("1", "view", { path: "a.js", view_range: [2, -1] }),
    event("tool.execution_start", { toolCallId: "1", toolName: "view" }),
    give("1", "two"),
    use("2", "apply_patch", "*** Begin Patch\n*** Update File: b.js\n"),
    give("2", "ok"),
    say("Done."),
    event("session.shutdown", { modelMetrics: { m1: { usage }, m2: { usage } } }),
  );
  expect(log).toMatchObject({ format: "copilot-events", cwd: "/ws", model: "m1", cliVersion: "1.2.3", gaps: [] });
  expect(log).toMatchObject({ finalMessage: "Done.", shown: ["two", "ok"] });
  expect(log.usage).toEqual({ inputTokens: 100, outputTokens: 10, cachedTokens: 40 });
  expect(log.calls.map(({ action }) => action)).toMatchObject([
    { kind: "read", paths: ["a.js"], lines: [2, Infinity] },
    { kind: "edit", paths: ["b.js"] },
  ]);
});

it.each([
  ["no\n<shellId: 4 completed with exit code 3>", 3],
  ["no\n<exited with exit code 1>", 1],
  ["<command started in background with shellId: 4>", undefined],
])("takes the exit status from %j", (text, exitCode) => {
  const log = read(use("1", "bash", { command: "make" }), give("1", text), say("Hm."));
  expect(log.results).toMatchObject([{ exitCode, isError: exitCode !== undefined }]);
});

it("keeps a subagent's work and words apart from the main agent's", () => {
  const under = { parentToolCallId: "1" };
  const child = [use("2", "view", { path: "a.js" }, under), give("2", "one", under), say("Seen.", under)];
  const log = read(use("1", "task", { prompt: "Look." }), ...child, give("1", "Seen."));
  expect(log).toMatchObject({ subagents: 1, shown: ["one"], finalMessage: "", gaps: [] });
});

it("reports a subagent or a result that the log lacks, but not a call that the user stopped", () => {
  expect(read(use("1", "task", {}), give("1", "Seen."), say("Done.")).gaps).toHaveLength(1);
  expect(read(use("1", "view", { path: "a" }), say("Done.")).gaps).toMatchObject([{ call: { id: "1" } }]);
  expect(read(use("1", "view", { path: "a" }), event("abort"), ask("Stop."), say("Yes.")).gaps).toEqual([]);
});

it("starts no turn for a skill's text or a notification", () => {
  const notices = [ask("How to tidy.", { source: "skill-tidy" }), event("system.notification", { content: "Ended." })];
  const { events } = read(say("Wait."), ...notices, say("Done."));
  expect(events.findLast(({ type }) => type === "message")).toMatchObject({ text: "Done.", turn: 1 });
});

it("does not credit the result before a fatal error", () => {
  const log = read(use("1", "view", { path: "a" }), give("1", "one"), event("session.error", { statusCode: 429 }));
  expect(log).toMatchObject({ shown: [], failure: { cause: "rate-limit" } });
});
