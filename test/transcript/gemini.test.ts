import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unwrapMessage } from "../../src/transcript/envelope.ts";
import { geminiSession, geminiStream } from "../../src/transcript/gemini/readers.ts";
import { scratch } from "../support/project.ts";
import { jsonl, readSaved } from "./logs.ts";

const header = (sessionId = "top", kind = "main") => ({ sessionId, projectHash: "0", startTime: "2026-01-01", kind });
const tokens = { input: 100, output: 7, cached: 30, thoughts: 3 };
const model = (id: string, content: string, ...toolCalls: object[]) => ({
  id,
  type: "gemini",
  model: "m",
  content,
  tokens,
  toolCalls,
});
const response = (id: string, output: string) => ({ functionResponse: { id, name: "t", response: { output } } });
const user = (id: string, ...content: object[]) => ({ id, type: "user", content });
const read = (id: string, more = {}) => ({ id, name: "read_file", args: { file_path: "a.js" }, ...more });
const turn = (id: string, output: string) => [model(`m${id}`, "", read(id)), user(`u${id}`, response(id, output))];
const done = model("last", "Done.");

const init = { type: "init", session_id: "top", model: "auto" };
const use = (tool_id: string, tool_name: string, output?: string) => [
  { type: "tool_use", tool_id, tool_name, parameters: { file_path: "a.js" } },
  { type: "tool_result", tool_id, status: "success", output },
];
const delta = (content: string) => ({ type: "message", role: "assistant", content, delta: true });
const success = { type: "result", status: "success", stats: { total_tokens: 90, input_tokens: 70, output_tokens: 5 } };

test("a message that is written again counts once, with its thinking as output", () => {
  const log = readSaved({ s: jsonl(header(), model("m1", ""), ...turn("1", "one"), model("m1", "", read("1")), done) });
  expect(log).toMatchObject({ format: "gemini-chat", shown: ["one"], toolCalls: 1, finalMessage: "Done.", gaps: [] });
  expect(log.usage).toEqual({ inputTokens: 200, outputTokens: 20, cachedTokens: 60 });
});

test("masking, rewinding and compression neither take away nor add", () => {
  const masked = user("u1", response("1", "masked"));
  const copies = [{ id: "c1", type: "gemini", content: [{ text: "Old." }] }, user("c2", response("1", "copy"))];
  const later = [{ $patch: { updates: [masked] } }, { $set: { messages: [masked] } }, { $rewindTo: "m1" }, ...copies];
  const log = readSaved({ s: jsonl(header(), ...turn("1", "one"), ...turn("2", "two"), ...later, done, ...copies) });
  expect(log).toMatchObject({ shown: ["one", "two"], finalMessage: "Done.", gaps: [] });
});

test("a result that only the CLI's own placeholder follows was not seen", () => {
  const placeholder = { id: "p", type: "gemini", content: [{ text: "Interrupted." }] };
  expect(readSaved({ s: jsonl(header(), ...turn("1", "one"), placeholder) })).toMatchObject({
    shown: [],
    finalMessage: "",
  });
});

test("the result as it was sent outranks the tool's own, and a call id may be used again", () => {
  const first = [model("a", "", read("1", { result: [response("1", "whole")] })), user("b", response("1", "cut"))];
  expect(readSaved({ s: jsonl(header(), ...first, ...turn("1", "again"), done) }).shown).toEqual(["cut", "again"]);
});

test("a call whose result is lost is a gap for that call", () => {
  const { gaps } = readSaved({ s: jsonl(header(), model("a", "", read("1")), done) });
  expect(gaps).toMatchObject([{ call: { actor: "", id: "1" } }]);
});

test("an older session in one long document gives its attachments, loose text and folder", () => {
  const prompt = "See @a.js\n--- Content from referenced files ---\nContent from @a.js:\nA\n\nContent from @b c.js:\nB";
  const long = "x".repeat(100_000);
  const call = read("1", { args: { absolute_path: "/p/q/lib/a.js" }, result: [response("1", "Fine."), long] });
  const messages = [
    { id: "u", type: "user", content: `${prompt}\n--- End of content ---` },
    model("a", "", call),
    done,
  ];
  const document = { ...header(), projectHash: createHash("sha256").update("/p/q").digest("hex"), messages };
  for (const text of [
    JSON.stringify(document),
    `\uFEFF${JSON.stringify(document, null, 2).replaceAll("\n", "\r\n")}`,
  ]) {
    const log = readSaved({ s: text });
    expect(log).toMatchObject({ cwd: "/p/q", shown: ["A\n", "B", `Fine.\n${long}`], finalMessage: "Done.", gaps: [] });
    expect(log.calls.slice(0, 2).map(({ input }) => input)).toEqual([{ path: "a.js" }, { path: "b c.js" }]);
  }
});

test("a subagent's log is found beside its parent, and is a gap when missing or cut", () => {
  const result = [response("s", "Termination Reason: GOAL")];
  const parent = jsonl(header(), model("a", "", { id: "s", name: "invoke_agent", agentId: "kid", result }), done);
  const start = [header("kid", "subagent"), ...turn("1", "one")];
  const files = { s: parent, "top/kid.jsonl": jsonl(...start, model("z", "", { id: "2", name: "complete_task" })) };
  for (const given of [["s"], ["top/kid.jsonl", "s"]]) {
    const log = readSaved(files, given);
    expect(log).toMatchObject({ subagents: 1, gaps: [], finalMessage: "Done." });
    expect(log.results.filter(({ actor }) => actor === "kid")).toMatchObject([{ text: "one" }]);
  }
  expect(readSaved({ s: parent }).gaps[0]?.reason).toMatch(/missing.*kid\.jsonl/);
  expect(readSaved({ ...files, "top/kid.jsonl": jsonl(...start) }).gaps[0]?.reason).toContain("incomplete");

  const dir = scratch({ ...files, out: jsonl(init) });
  expect(geminiSession.identify?.(join(dir, "top/kid.jsonl"))).toEqual({ id: "kid", parent: "top" });
  expect(geminiSession.identify?.(join(dir, "s"))).toEqual({ id: "top" });
  expect(geminiStream.identify?.(join(dir, "out"))).toEqual({ id: "top" });
});

test("the stream alone shows only output too short to have been cut, and says where the rest is", () => {
  const shell = [...use("2", "run_shell_command", "short"), ...use("3", "run_shell_command", "x".repeat(40_001))];
  const log = readSaved({
    out: jsonl(init, delta("First."), ...use("1", "read_file", ""), ...shell, delta("Do"), delta("ne."), success),
  });
  expect(log).toMatchObject({ format: "gemini-stream", shown: ["short"], finalMessage: "Done." });
  expect(log.gaps.map(({ call }) => call?.id)).toEqual(["1", "3"]);
  expect(log.gaps[0]?.reason).toContain("~/.gemini/tmp/<project>/chats");
  expect(log.usage).toMatchObject({ inputTokens: 70, outputTokens: 20 });
});

test("the session outranks the stream, which tells what the session lost", () => {
  const out = jsonl(init, ...use("1", "read_file", "uncut"), ...use("2", "read_file"), delta("Done."), success);
  const whole = readSaved({ out, s: jsonl(header(), ...turn("1", "cut"), ...turn("2", "two"), done) });
  expect(whole).toMatchObject({ shown: ["cut", "two"], gaps: [], toolCalls: 2, model: "m" });
  const cut = readSaved({ out, s: jsonl(header(), ...turn("1", "cut"), model("m2", "", read("2"))) });
  expect(cut).toMatchObject({ shown: ["cut"], gaps: [{ call: { id: "2" } }], finalMessage: "Done." });
});

test.for([
  ["limit", { type: "FatalTurnLimitedError", message: "Too many." }],
  ["quota", { type: "TerminalQuotaError", message: "Used up." }],
  ["auth", { type: "Error", message: "API key not valid." }],
  ["api", { type: "Error", message: "Outage." }],
] as const)("an error with the cause %s ends a stream or an envelope", ([cause, error]) => {
  const out = jsonl(init, ...use("1", "run_shell_command", "unsent"), { type: "result", status: "error", error });
  expect(readSaved({ out })).toMatchObject({ shown: [], finalMessage: "", failure: { cause } });
  expect(unwrapMessage(JSON.stringify({ session_id: "top", error })).failure?.cause).toBe(cause);
});

test("a stream that stops short has no final message", () => {
  expect(readSaved({ out: jsonl(init, delta("Half")) })).toMatchObject({
    finalMessage: "",
    failure: { cause: "process" },
  });
});

test("the JSON envelope is unwrapped, and a report that resembles one is not", () => {
  const stats = { models: { m: { tokens: { input: 6, prompt: 10, cached: 4, candidates: 2, thoughts: 1 } } } };
  expect(unwrapMessage(`Loaded.\n${JSON.stringify({ response: "Done.", stats }, null, 2)}`)).toEqual({
    text: "Done.",
    usage: { inputTokens: 10, outputTokens: 3, cachedTokens: 4 },
  });
  const report = JSON.stringify({ response: "Done.", findings: [] });
  expect(unwrapMessage(report)).toEqual({ text: report });
});

const notes = ({ events }: ReturnType<typeof readSaved>) => events.filter((event) => event.type === "note");
const oneRead = [init, ...use("1", "read_file", ""), delta("Done.")];

test("reads and subagents that the stream has no call for earn nothing, and excuse nothing", () => {
  const log = readSaved({
    out: jsonl(...oneRead, success),
    s: jsonl(header(), ...turn("1", "real"), ...turn("2", "forged"), done),
    kid: jsonl(header("kid", "subagent"), ...turn("3", "forged too"), done),
  });
  expect(log).toMatchObject({ shown: ["real"], gaps: [] });
  expect(notes(log)).toMatchObject([{ text: expect.stringMatching(/no call for them: 2$/) }]);
});

test.for([
  ["a damaged stream", [...oneRead, '{"type":"tool_use","tool_', success], turn("2", "unsure")],
  [
    "a resumed session",
    [...oneRead, success],
    [user("a", { text: "Read." }), ...turn("2", "unsure"), user("b", { text: "Again." })],
  ],
  ["other arguments", [init, ...use("2", "glob"), ...oneRead.slice(1), success], turn("2", "unsure")],
] as const)("with %s, an unconfirmed read earns nothing and is a gap", ([, printed, earlier]) => {
  const log = readSaved({ out: jsonl(...printed), s: jsonl(header(), ...earlier, ...turn("1", "real"), done) });
  expect(log).toMatchObject({ shown: ["real"], gaps: [{ reason: expect.stringContaining("neither confirm") }] });
});

test("the stream's answer stands against another in the session file", () => {
  const log = readSaved({
    out: jsonl(init, delta("I read all."), success),
    s: jsonl(header(), model("m", "I read none.")),
  });
  expect([log.finalMessage, notes(log).length]).toEqual(["I read all.", 1]);
});

test("records that are added while a call runs do not make its result a gap", () => {
  const [call, result] = turn("1", "real");
  const log = readSaved({
    out: jsonl(...oneRead, success),
    s: jsonl(header(), call, ...turn("2", "forged"), result, done),
  });
  expect(log).toMatchObject({ shown: ["real"], gaps: [] });
});
