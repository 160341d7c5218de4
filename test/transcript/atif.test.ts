import { expect, test } from "vitest";
import { readSaved } from "./logs.ts";

const doc = (steps: object[], more: object = {}) => ({ schema_version: "ATIF-v1.8", agent: {}, steps, ...more });
const say = (message: unknown, more: object = {}) => ({ source: "agent", message, ...more });
const call = (id: string) => ({ tool_call_id: id, function_name: "cat", arguments: { path: id } });
const step = (id: string, content: unknown, result: object = {}) =>
  say("", { tool_calls: [call(id)], observation: { results: [{ source_call_id: id, content, ...result }] } });
const delegate = (ref: object) => step("t", "Fine.", { subagent_trajectory_ref: [ref] });
const child = (more?: object) => doc([step("a", "child read"), say("Fine.")], more);

function read(files: Record<string, object>, given = Object.keys(files).slice(0, 1)) {
  return readSaved(Object.fromEntries(Object.entries(files).map(([k, v]) => [k, JSON.stringify(v)])), given);
}

test("a result counts only when a model step follows it", () => {
  const parts = [{ type: "text", text: "x" }, { type: "image" }];
  const log = read({ t: doc([step("a", parts), step("b", "y"), say("Stopped.", { llm_call_count: 0 })]) });
  expect(log).toMatchObject({ format: "atif", shown: ["x"], toolCalls: 2 });
});

test("an observation that names no call is still shown", () => {
  const screen = say("", { tool_calls: [call("a"), call("b")], observation: { results: [{ content: "x" }] } });
  expect(read({ t: doc([screen, say("Done.")]) })).toMatchObject({ shown: ["x"], toolCalls: 2, gaps: [] });
});

test("a call whose result was not recorded is a gap, once the model has gone on", () => {
  const bare = say("", { tool_calls: [call("a")] });
  expect(read({ t: doc([bare, say("Done.")]) }).gaps).toMatchObject([{ call: { actor: "", id: "a" } }]);
  expect(read({ t: doc([bare]) }).gaps).toEqual([]);
});

test("a subagent that is both embedded and linked is read once", () => {
  const steps = [delegate({ trajectory_id: "c", trajectory_path: "c.json" }), say("Done.")];
  const log = read({ t: doc(steps, { subagent_trajectories: [child({ trajectory_id: "c" })] }), "c.json": child() });
  expect(log).toMatchObject({ shown: ["child read", "Fine."], finalMessage: "Done.", subagents: 1, gaps: [] });
});

test("a linked subagent is read, even when its file is given first", () => {
  const files = { "t.json": doc([delegate({ trajectory_path: "/logs/c.json" }), say("Done.")]), "c.json": child() };
  for (const given of [["t.json"], ["c.json", "t.json"]]) {
    expect(read(files, given)).toMatchObject({ shown: ["child read", "Fine."], finalMessage: "Done.", gaps: [] });
  }
});

test("a link that leaves the log's folder is a gap", () => {
  const log = read({ "in/t.json": doc([delegate({ trajectory_path: "../c.json" }), say("Done.")]), "c.json": child() });
  expect(log).toMatchObject({ shown: ["Fine."], gaps: [{ reason: expect.stringContaining("../c.json") }] });
});

test("a continuation is followed, its copied steps count once, and a cycle ends", () => {
  const first = step("a", "x");
  const log = read({
    "1.json": doc([first, say("Pausing.")], { continued_trajectory_ref: "2.json" }),
    "2.json": doc([{ ...first, is_copied_context: true }, step("b", "y"), say("Done.")], {
      continued_trajectory_ref: "1.json",
    }),
  });
  expect(log).toMatchObject({ shown: ["x", "y"], toolCalls: 2, gaps: [] });
});

test("a missing continuation leaves a gap and no final message", () => {
  const log = read({ t: doc([say("Pausing.")], { continued_trajectory_ref: "2.json" }) });
  expect(log).toMatchObject({ finalMessage: "", gaps: [{ reason: expect.stringContaining("2.json") }] });
});

test("stated totals are not added to the steps that they sum", () => {
  const metrics = { prompt_tokens: 10, cached_tokens: 4, completion_tokens: 1 };
  const final_metrics = {
    total_prompt_tokens: 20,
    total_cached_tokens: 8,
    total_completion_tokens: 2,
    total_cost_usd: 3,
  };
  const { usage } = read({ t: doc([say("a", { metrics }), say("b", { metrics })], { final_metrics }) });
  expect(usage).toEqual({ inputTokens: 20, cachedTokens: 8, outputTokens: 2, costUsd: 3 });
});

test("a document that is cut off is a failure, not an empty review", () => {
  const log = readSaved({ t: JSON.stringify(child()).slice(0, -20) });
  expect(log).toMatchObject({ finalMessage: "", failure: { cause: "process" }, gaps: [{ type: "gap" }] });
});
