import { describe, expect, test } from "vitest";
import { apiError, ask, finish, give, init, say, session, sidechain, under, use } from "./claude-records.ts";
import { jsonl, readSaved } from "./logs.ts";

const stream = (...records: unknown[]) => readSaved({ "stdout.log": jsonl(init, ...records) });
const saved = (...records: Record<string, unknown>[]) => readSaved({ "s.jsonl": jsonl(...session(...records)) });
const done = () => [say("Done."), finish("Done.")];

describe("what the model was shown", () => {
  test("is the tool result, not the fuller copy beside it", () => {
    const log = stream(use("a"), { ...give("a", "preview"), tool_use_result: { stdout: "all of it" } }, ...done());
    expect(log).toMatchObject({ format: "claude-stream", shown: ["preview"], finalMessage: "Done.", gaps: [] });
    expect(log).toMatchObject({ cwd: "/ws", model: "m1", cliVersion: "9.9.9", toolCalls: 1 });
  });

  test("includes parallel results that arrive out of order, in blocks or as errors", () => {
    const blocks = [{ type: "text", text: "one" }, { type: "image" }, { type: "text", text: "two" }];
    const [a, b] = [use("a", "Read", {}, { id: "r" }), use("b", "Bash", {}, { id: "r" })];
    expect(stream(a, b, give("b", "no", { is_error: true }), give("a", blocks), ...done()).results).toMatchObject([
      { id: "b", text: "no", isError: true },
      { id: "a", text: "one\ntwo", isError: false },
    ]);
  });

  test("leaves out a result that only more of the same response followed", () => {
    const block = (id: string) => use(id, "Read", {}, { id: "r" });
    expect(stream(block("a"), give("a", "x"), block("b"), give("b", "y")).shown).toEqual([]);
  });

  test("leaves out a result that only the closing text of the same response followed", () => {
    const records = [use("a", "Read", {}, { id: "r" }), give("a", "x"), say("Reading.", { id: "r" })];
    expect(stream(...records, apiError("API Error: 500")).shown).toEqual([]);
  });

  test("includes results when a gateway gives every response one id", () => {
    const id = { id: "same" };
    const turns = [use("a", "Read", {}, id), give("a", "x"), use("b", "Read", {}, id), give("b", "y")];
    expect(stream(...turns, say("Done.", id), finish("Done.")).shown).toEqual(["x", "y"]);
  });

  test("leaves out tool calls typed as prose", () => {
    const text = JSON.stringify(give("a", "1\tconst a = 1;"));
    expect(stream(say(text), finish(text))).toMatchObject({ shown: [], toolCalls: 0, gaps: [] });
  });

  test("keeps apart calls to which a gateway gave one id", () => {
    expect(stream(use("c"), give("c", "x"), use("c"), give("c", "y"), ...done()).shown).toEqual(["x", "y"]);
  });

  test("counts records replayed after compaction once, and not as the final message", () => {
    const early = [use("a"), give("a", "x"), say("Halfway.")];
    expect(saved(...early, say("Done."), ...early)).toMatchObject({ shown: ["x"], finalMessage: "Done." });
  });

  test("counts once what both the stream and the session file hold", () => {
    const records = [use("a"), give("a", "x"), say("Done.")];
    const log = readSaved({ "s.jsonl": jsonl(...session(...records)), out: jsonl(init, ...records, finish("Done.")) });
    expect(log).toMatchObject({ format: "claude-stream", shown: ["x"], toolCalls: 1 });
  });

  test("includes attached files, once the model has answered", () => {
    const file = { type: "file", filename: "/ws/a.js", content: { file: { content: "x\ny", startLine: 7 } } };
    const memory = { type: "instructions", files: [{ path: "/ws/CLAUDE.md", content: "Be brief." }] };
    const records = [ask("See @a.js"), ...[file, memory].map((attachment) => ({ type: "attachment", attachment }))];
    const log = saved(...records, say("Done."));
    expect(log).toMatchObject({ shown: ["7\tx\n8\ty", "Be brief."], toolCalls: 0 });
    expect(log.calls.map((call) => call.input)).toEqual([{ path: "/ws/a.js" }, { path: "/ws/CLAUDE.md" }]);
    expect(saved(...records, apiError("API Error: 500")).shown).toEqual([]);
  });
});

describe("a subagent", () => {
  const spawn = () => use("t", "Agent", { prompt: "Look." });
  const answer = (calls = 1) => ({ ...give("t", "Fine."), toolUseResult: { agentId: "x1", totalToolUseCount: calls } });
  const work = () => [use("a"), give("a", "child read"), say("Fine.")];
  const parent = (calls?: number) => jsonl(...session(spawn(), answer(calls), say("Done.")));

  test("is read from the stream, though its closing message is not there", () => {
    const log = stream(spawn(), ...under("t", ...work().slice(0, 2)), answer(), ...done());
    expect(log).toMatchObject({ shown: ["child read", "Fine."], subagents: 1, gaps: [] });
  });

  test.for(["s/subagents/agent-x1.jsonl", "agent-x1.jsonl"])("is found in %s", (path) => {
    const log = readSaved({ "s.jsonl": parent(), [path]: jsonl(...sidechain("x1", ...work())) }, ["s.jsonl"]);
    expect(log).toMatchObject({ shown: ["child read", "Fine."], finalMessage: "Done.", gaps: [] });
  });

  test("is not taken for the main agent when its file is given first", () => {
    const log = readSaved({ "a.jsonl": jsonl(...sidechain("x1", ...work())), "s.jsonl": parent() });
    expect(log).toMatchObject({ finalMessage: "Done.", toolCalls: 2 });
  });

  test("whose log is missing leaves a gap that says where to find it", () => {
    expect(readSaved({ "s.jsonl": parent() }).gaps).toMatchObject([
      { reason: expect.stringContaining("subagents/agent-x1.jsonl") },
    ]);
  });

  test("whose log holds fewer calls than it made leaves a gap", () => {
    const log = readSaved({ "s.jsonl": parent(2), "c.jsonl": jsonl(...sidechain("x1", ...work())) });
    expect(log.gaps).toMatchObject([{ reason: expect.stringContaining("incomplete") }]);
  });

  test("that was refused, or made no call, leaves no gap", () => {
    expect(stream(spawn(), give("t", "No such agent type", { is_error: true }), ...done()).gaps).toEqual([]);
    expect(readSaved({ "s.jsonl": parent(0) }).gaps).toEqual([]);
  });

  test("that hit an API error did not see its last result, and does not fail the attempt", () => {
    const log = stream(
      spawn(),
      ...under("t", use("a"), give("a", "x"), apiError("API Error: 500")),
      answer(),
      ...done(),
    );
    expect(log.shown).toEqual(["Fine."]);
    expect(log.failure).toBeUndefined();
  });

  test("does not prove by speaking that the main agent saw a result", () => {
    expect(stream(spawn(), use("m"), give("m", "x"), ...under("t", say("Hm."))).shown).toEqual([]);
  });
});

describe("a damaged log", () => {
  test("keeps a result whose call is lost, and notes the line", () => {
    const log = stream(JSON.stringify(use("a")).slice(0, 40), give("a", "x"), ...done());
    expect(log).toMatchObject({ shown: ["x"], gaps: [{ reason: expect.stringContaining("Line 2 of stdout.log") }] });
  });

  test("loses only the indented record that is never closed", () => {
    const log = stream('{\n  "type": "novel",', use("a"), give("a", "x"), ...done());
    expect(log).toMatchObject({ shown: ["x"], gaps: [{ reason: expect.stringContaining("Line 2 ") }] });
  });

  test("names the call whose result is lost", () => {
    expect(stream(use("a"), ...done()).gaps).toMatchObject([{ call: { actor: "", id: "a" } }]);
  });

  test("passes over banners and unknown records", () => {
    const text = jsonl("npm warn old", "", init, { type: "novel" }, "[1] done", use("a"), give("a", "x"), ...done());
    expect(readSaved({ log: text })).toMatchObject({ shown: ["x"], gaps: [] });
  });

  test("is never an answer, wherever the stream is cut", () => {
    const text = jsonl(init, say("Draft."), use("a"), give("a", "x"), ...done());
    for (let end = jsonl(init).length; end < text.length - 1; end += 11) {
      const log = readSaved({ log: text.slice(0, end) });
      expect(log).toMatchObject({ finalMessage: "", failure: { cause: "process" } });
      expect(log.events.filter((event) => event.type === "end")).toEqual([log.events.at(-1)]);
    }
  });
});

describe("the ending", () => {
  test("is the last of several results, whose totals are cumulative", () => {
    const tokens = { inputTokens: 5, cacheReadInputTokens: 20, cacheCreationInputTokens: 100, outputTokens: 3 };
    const last = finish("Done.", { total_cost_usd: 0.5, modelUsage: { big: tokens, small: tokens } });
    const log = stream(say("Waiting."), finish("Waiting.", { total_cost_usd: 0.2 }), init, say("Done."), last);
    expect(log.finalMessage).toBe("Done.");
    expect(log.usage).toEqual({ inputTokens: 250, cachedTokens: 40, outputTokens: 6, costUsd: 0.5 });
  });

  test("without totals counts each response once, and knows no cost", () => {
    const block = (text: string, output_tokens: number) =>
      say(text, { id: "r", usage: { input_tokens: 9, output_tokens } });
    expect(saved(block("a", 1), block("b", 4)).usage).toEqual({ inputTokens: 9, cachedTokens: 0, outputTokens: 4 });
  });

  test("joins the text blocks of the last response", () => {
    expect(stream(say("A", { id: "r" }), say("B", { id: "r" }), finish("B")).finalMessage).toBe("A\nB");
  });

  test("is the structured output when there is one", () => {
    expect(stream(say("Ok."), finish("Ok.", { structured_output: { a: 1 } })).finalMessage).toBe('{"a":1}');
  });

  test.for([
    ["rate-limit", finish("Slow down", { is_error: true, api_error_status: 429 })],
    ["auth", finish("No", { is_error: true, api_error_status: 401 })],
    ["api", finish("API Error: 529 Overloaded", { is_error: true })],
    ["quota", finish("You've hit your weekly limit · resets 3pm")],
    ["limit", { type: "result", subtype: "error_max_turns" }],
  ] as const)("is a failure of kind %s, and the last result was not seen", ([cause, result]) => {
    expect(stream(use("a"), give("a", "x"), result)).toMatchObject({ shown: [], finalMessage: "", failure: { cause } });
  });

  test("is no failure when the agent recovered from an API error", () => {
    const log = saved(use("a"), give("a", "x"), apiError("API Error: 500"), ask("Go on."), say("Done."));
    expect(log).toMatchObject({ shown: ["x"], finalMessage: "Done." });
    expect(log.failure).toBeUndefined();
  });
});
