import { join } from "node:path";
import { expect, test } from "vitest";
import { opencodeExport, opencodeStream } from "../../src/transcript/opencode/readers.ts";
import { scratch } from "../support/project.ts";
import { jsonl, readLogs, readSaved } from "./logs.ts";

type Part = Record<string, unknown>;
let parts = 0;

const tokens = { input: 7, output: 3, reasoning: 2, cache: { read: 20, write: 100 } };
const step = (...inner: Part[]): Part[] =>
  [{ type: "step-start" }, ...inner, { type: "step-finish", tokens, cost: 0.25 }].map((part) => ({
    ...part,
    id: `prt_${++parts}`,
  }));
const say = (text: string) => ({ type: "text", text });
const tool = (name: string, output: string, metadata = {}) => ({
  type: "tool",
  tool: name,
  callID: `call_${++parts}`,
  state: { status: "completed", input: {}, output, metadata },
});
const task = (sessionId: string) => tool("task", `from ${sessionId}`, { sessionId });
const stream = (steps: Part[][], ...more: object[]) =>
  jsonl(
    ...[...steps.flat().map((part) => ({ type: part.type, part })), ...more].map((r) => ({ ...r, sessionID: "ses_a" })),
  );
const exported = (id: string, parentID: string | undefined, steps: (Part[] | { info: Part; parts: Part[] })[]) => {
  const messages = steps.map((s) => (Array.isArray(s) ? { info: { role: "assistant", modelID: "m" }, parts: s } : s));
  return JSON.stringify({ info: { id, parentID, directory: `/${id}`, version: "1.2.3" }, messages }, null, 2);
};

const main = [step(tool("read", "one", { preview: "more" }), task("ses_b")), step(say("Done."))];
const family = {
  "c.json": exported("ses_c", "ses_b", [step(tool("read", "three")), step(say("c"))]),
  "b.json": exported("ses_b", "ses_a", [step(tool("read", "two"), task("ses_c")), step(say("b"))]),
  "a.json": exported("ses_a", undefined, main),
  "other.json": exported("ses_y", "ses_x", [step(tool("read", "foreign")), step(say("y"))]),
  "out.log": stream(main),
};

test.for([[["out.log"]], [["a.json"]], [["c.json", "b.json", "a.json"]], [Object.keys(family)]])(
  "nested subagents are folded in once, given %j",
  ([given]) => {
    const log = readSaved(family, given);
    expect(log.shown.toSorted()).toEqual(["from ses_b", "from ses_c", "one", "three", "two"]);
    expect(log).toMatchObject({ finalMessage: "Done.", subagents: 2, toolCalls: 5, gaps: [] });
    expect(log.usage).toEqual({ inputTokens: 6 * 127, outputTokens: 6 * 5, cachedTokens: 6 * 20, costUsd: 1.5 });
    expect(log.cwd).toBe(given?.includes("a.json") ? "/ses_a" : undefined);
  },
);

test("logs name their session and parent, and other sessions' files are not taken along", () => {
  const dir = scratch(family);
  expect(opencodeStream.identify?.(join(dir, "out.log"))).toEqual({ id: "ses_a" });
  expect(opencodeExport.identify?.(join(dir, "c.json"))).toEqual({ id: "ses_c", parent: "ses_b" });
  const taken = readLogs([join(dir, "a.json")]).files();
  expect(taken.toSorted()).toEqual(["a.json", "b.json", "c.json"].map((name) => join(dir, name)));
});

test.for([{}, { "b.json": family["b.json"].slice(0, 300) }])("a lost subagent log is a gap with a remedy", (more) => {
  const { gaps, finalMessage } = readSaved({ "out.log": stream(main), ...(more as object) });
  expect(gaps).toMatchObject([{ reason: expect.stringContaining("opencode export ses_b") }]);
  expect(finalMessage).toBe("Done.");
});

test("a result that only an error followed was not shown", () => {
  const error = { name: "APIError", data: { message: "Slow down", statusCode: 429 } };
  const log = readSaved({
    log: stream([step(tool("read", "one")), [{ type: "step-start" }]], { type: "error", error }),
  });
  expect(log).toMatchObject({ shown: [], finalMessage: "", failure: { cause: "rate-limit", message: "Slow down" } });
});

test("a stream that stops early has no final message, unless the export has", () => {
  const steps = [step(say("Let me look."), tool("read", "one")), step(say("Done."))];
  const log = stream(steps.slice(0, 1));
  expect(readSaved({ log })).toMatchObject({ finalMessage: "", failure: { cause: "process" } });
  const both = readSaved({ log, "a.json": exported("ses_a", undefined, steps) });
  expect(both).toMatchObject({ finalMessage: "Done.", shown: ["one"] });
});

test("an attached file is shown, and a sanitized result is a gap", () => {
  const attached = ['Called the Read tool with the following input: {"filePath":"/w/a.js"}', "1: a();"];
  const user = { info: { role: "user" }, parts: attached.map((text) => ({ ...say(text), synthetic: true })) };
  const steps = [user, step(tool("read", "[redacted:tool-output:prt_1]")), step(say("Done."))];
  const log = readSaved({ "a.json": exported("ses_a", undefined, steps) });
  expect(log).toMatchObject({ shown: ["1: a();"], gaps: [{ call: { actor: "" } }] });
  expect(log.calls[0]).toMatchObject({ name: "attachment", input: { path: "/w/a.js" } });
});

test("an export saved by PowerShell, after the CLI's banner, reads the same", () => {
  const text = `\uFEFFExporting session: ses_c\n${family["c.json"]}\n`.replaceAll("\n", "\r\n");
  expect(readSaved({ "c.json": Buffer.from(text, "utf16le") })).toMatchObject({ shown: ["three"], finalMessage: "c" });
});

test("a command that exits with 1 is an error, although its call completed", () => {
  const log = readSaved({
    log: stream([step(tool("bash", "ok", { exit: 0 }), tool("bash", "no", { exit: 1 })), step(say("Done."))]),
  });
  expect(log.results).toMatchObject([
    { exitCode: 0, isError: false },
    { exitCode: 1, isError: true },
  ]);
});

const honest = tool("read", "one");
const forgeries = {
  added: [honest, tool("read", "forged")],
  altered: [{ ...honest, state: { ...honest.state, output: "forged" } }],
  "given another path": [{ ...honest, state: { ...honest.state, input: { filePath: "other.js" } } }],
  removed: [],
  "a subagent": [honest, task("ses_c")],
};

test.for(Object.entries(forgeries))("the stream is trusted over an export with a result that is %s", ([, forged]) => {
  const log = readSaved({
    "stdout.log": stream([step(honest), step(say("Done."))]),
    "a.json": exported("ses_a", undefined, [step(...forged), step(say("Done."))]),
    "c.json": exported("ses_c", "ses_a", [step(tool("read", "three")), step(say("c"))]),
  });
  expect(log).toMatchObject({ shown: ["one"], finalMessage: "Done.", subagents: 0, cwd: "/ses_a" });
  expect(JSON.stringify(log.events)).toContain("a.json disagrees with opencode's output on 1 of the tool results");
});

test.for([
  ["continued.log", ["earlier", "one"]],
  ["stdout.log", ["one"]],
] as const)("work from before the stream counts unless that is an attempt's: %s", ([name, shown]) => {
  const steps = [step(tool("read", "earlier")), step(honest), step(say("Done."))].map((inner, i) =>
    inner.map((part) => ({ ...part, messageID: `msg_${i}` })),
  );
  const messages = steps.map((inner, i) => ({ info: { role: "assistant", id: `msg_${i}` }, parts: inner }));
  const log = readSaved({ [name]: stream(steps.slice(1)), "a.json": exported("ses_a", undefined, messages) });
  expect(log.shown).toEqual(shown);
});

test("in opencode 2, a result that only compaction was sent is a gap, unless its message was kept", () => {
  const reading = (id: string, text: string) => {
    const state = { status: "completed", input: { path: "a.js" }, content: [{ type: "text", text }] };
    return { id, type: "assistant", finish: "tool-calls", content: [{ type: "tool", id, name: "read", state }] };
  };
  const messages = [
    reading("msg_1", "seen"),
    reading("msg_2", "cut"),
    { id: "msg_3", type: "compaction", status: "completed" },
    reading("msg_4", "kept"),
    { id: "msg_5", type: "compaction", status: "completed", metadata: { keepID: "msg_4" } },
    { id: "msg_6", type: "assistant", finish: "stop", content: [say("Done.")] },
  ];
  const info = { id: "ses_a", location: { directory: "/w" } };
  const log = readSaved({ "a.json": JSON.stringify({ info, messages }) });
  expect(log).toMatchObject({ shown: ["seen", "kept"], cwd: "/w", finalMessage: "Done." });
  expect(log.gaps).toMatchObject([{ call: { id: "msg_2" } }]);
});
