import { expect, test } from "vitest";
import { ask, finish, give, init, say, session, sidechain, under, use } from "./claude-records.ts";
import { jsonl, readSaved } from "./logs.ts";

type Fields = Record<string, unknown>;

const prompt = "Review @a.js#L1-2";
const attachable = [{ path: "a.js", lines: [1, 2] }, { path: "CLAUDE.md" }, { path: "sub/CLAUDE.md", folder: "sub" }];
const LAUNCH = { "launch.json": JSON.stringify({ type: "launch", prompt, attachable }) };
const done = say("Done.");

const attach = (attachment: Fields) => ({ type: "attachment", attachment });
const mention = (name: string, content: string) =>
  attach({ type: "file", filename: `/ws/${name}`, content: { file: { content, startLine: 1 } } });
const instruct = (...names: string[]) =>
  attach({ type: "instructions", files: names.map((name) => ({ path: `/ws/${name}`, content: name })) });

function readBoth(printed: Fields[], saved: unknown[], more: Record<string, string> = LAUNCH) {
  const lines = saved.map((record) => (typeof record === "string" ? record : session(record as Fields)[0]));
  const log = readSaved({
    "stdout.log": jsonl(init, ...printed, done, finish("Done.")),
    "s.jsonl": jsonl(...session(ask(prompt)), ...lines, ...session(done)),
    ...more,
  });
  return { ...log, notes: log.events.flatMap((event) => (event.type === "note" ? event.text : [])) };
}

test.for([LAUNCH, {}])("four reads beside a stream with none earn nothing and excuse nothing", (launch) => {
  const reads = ["a", "b", "c", "d"].flatMap((id) => [use(id), give(id, id)]);
  const notes = [expect.stringContaining("4 tool results")];
  expect(readBoth([], reads, launch)).toMatchObject({ shown: [], toolCalls: 0, gaps: [], notes });
  expect(readBoth([], [mention("b.js", "x"), instruct("c.js")], launch)).toMatchObject({ shown: [], gaps: [] });
});

test("a result that was rewritten counts as the stream has it", () => {
  const [call, result] = [use("a"), give("a", "one line")];
  const log = readBoth([call, result], [call, { ...give("a", "all lines"), uuid: result.uuid }]);
  expect(log).toMatchObject({ shown: ["one line"], notes: [expect.stringContaining("1 tool result")] });
});

test("damage, an invented subagent, an earlier run and a cost in a session file change nothing", () => {
  const spawn = [use("t", "Agent"), { ...give("t", "Fine."), toolUseResult: { agentId: "x", totalToolUseCount: 9 } }];
  const child = { "s/subagents/agent-x.jsonl": jsonl(...sidechain("x", use("a"), give("a", "x"), say("Fine."))) };
  const saved = ['{"type":"user","mess', ...spawn, ask("Again."), { type: "cost-state", totalCostUSD: 5 }];
  const log = readBoth([], saved, { ...LAUNCH, ...child, "second.jsonl": jsonl(init, use("b"), give("b", "y"), done) });
  expect(log).toMatchObject({ shown: [], gaps: [], subagents: 0 });
  expect(log.usage).toBeUndefined();
  expect(log.events.filter((event) => event.type === "message" && event.isRequest)).toMatchObject([{ text: prompt }]);
});

test("only what the prompt mentions and the instructions import is taken as attached", () => {
  const log = readBoth([], [mention("a.js", "x\ny"), mention("a.js", "x\ny\nz"), instruct("CLAUDE.md", "b.js")]);
  expect(log).toMatchObject({ shown: ["1\tx\n2\ty", "CLAUDE.md"], gaps: [] });
  expect(log.notes).toEqual([expect.stringContaining("2 tool results or attached files")]);
});

test("a folder's instructions count once the stream shows work in it", () => {
  const nested = attach({ type: "nested_memory", path: "/ws/sub/CLAUDE.md", content: { content: "rules" } });
  const work = [use("a", "Read", { file_path: "sub/x.js" }), give("a", "x")];
  expect(readBoth(work, [...work, nested])).toMatchObject({ shown: ["x", "rules"], notes: [] });
  expect(readBoth([], [nested]).shown).toEqual([]);
});

test("a file attached again after compaction is a gap for that file alone", () => {
  const work = [use("a", "Read", { file_path: "/ws/b.js" }), give("a", "x")];
  const log = readBoth([...work, { type: "system", subtype: "compact_boundary" }], [...work, mention("b.js", "x\ny")]);
  expect(log).toMatchObject({ shown: ["x"], gaps: [{ call: { input: { path: "/ws/b.js" } } }], notes: [] });
});

test("work that an honest stream may lack is a gap", () => {
  const child = { ...LAUNCH, "c.jsonl": jsonl(...sidechain("x", use("a"), give("a", "x"), say("Fine."))) };
  const workflow = [use("w", "Workflow"), give("w", "Started.")];
  expect(readBoth(workflow, workflow, child).gaps).toMatchObject([{ reason: expect.stringContaining("workflow") }]);
  const nested = [use("t", "Agent"), ...under("t", use("u", "Agent"), give("u", "Fine.")), give("t", "Fine.")];
  expect(readBoth(nested, [], child).gaps).toMatchObject([{ reason: expect.stringContaining("call u started") }]);
  const resumed = readBoth([], [use("a"), give("a", "x"), say("Halfway."), ask("Go on.")], {});
  expect(resumed).toMatchObject({ shown: [], gaps: [{ reason: expect.stringContaining("earlier run") }] });
});
