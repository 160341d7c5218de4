import { expect, test } from "vitest";
import { apiError, ask, give, say, session, sidechain, use } from "./claude-records.ts";
import { jsonl, readSaved } from "./logs.ts";

type Fields = Record<string, unknown>;

const read = (...records: Fields[]) => readSaved({ "s.jsonl": jsonl(...session(...records)) });
const useRead = (id: string, message?: Fields) => use(id, "Read", { file_path: `/ws/${id}.js` }, message);
const at = (minute: number, record: Fields) => ({ ...record, timestamp: `2026-01-01T10:0${minute}:00Z` });

test.for([
  ["just before its call", [give("a", "text"), useRead("a")]],
  ["before the text that leads to its call", [give("a", "text"), say("Next.", { id: "m" }), useRead("a", { id: "m" })]],
] as const)("a result logged %s is paired with it", ([, records]) => {
  const log = read(ask("Look."), ...records, say("Done."));
  expect(log).toMatchObject({ toolCalls: 1, gaps: [], shown: ["text"] });
  expect(log.results[0]?.call).toBe(log.calls[0]);
  expect(log.calls[0]?.action).toMatchObject({ kind: "read", paths: ["/ws/a.js"] });
});

test("a result is not seen merely because its own call was logged after it", () => {
  expect(read(ask("Look."), give("a", "text"), useRead("a"), apiError("API Error: 500")).shown).toEqual([]);
});

test("a result whose call never comes gets an unknown one, within its turn", () => {
  const log = read(ask("Look."), give("a", "text"), say("Done."), ask("Again."), say("Done again."));
  expect(log.results).toMatchObject([{ text: "text", call: { name: "unknown", action: { kind: "other" }, turn: 1 } }]);
});

test("a Codex result logged before its call is paired with it", () => {
  const items = [
    { type: "function_call_output", call_id: "1", output: "Exit code: 2\nOutput:\nno" },
    { type: "function_call", call_id: "1", name: "shell", arguments: '{"command":["bash","-lc","make test"]}' },
    { type: "message", role: "assistant", content: [{ text: "Done." }] },
  ];
  const log = readSaved({ log: jsonl(...items.map((payload) => ({ type: "response_item", payload }))) });
  expect(log.gaps).toEqual([]);
  expect(log.results).toMatchObject([{ exitCode: 2, isError: true, call: { action: { commands: ["make test"] } } }]);
});

test("a request starts a turn, but a second one in a row and a hook's feedback do not", () => {
  const log = read(
    ...[ask("One."), ask("And this."), useRead("a"), give("a", "x"), say("Done.")],
    ...[ask("Stop hook feedback:\nRead more."), useRead("b"), give("b", "y"), say("Done now.")],
    ...[ask("Two."), useRead("c"), give("c", "z"), say("Done too.")],
  );
  expect(log.calls.map(({ turn }) => turn)).toEqual([1, 1, 2]);
  const requests = log.events.flatMap((event) => (event.type === "message" && event.isRequest ? [event.turn] : []));
  expect(requests).toEqual([1, 1, 2]);
});

test("a subagent's log that is read last is placed in its turn by time", () => {
  const parent = session(at(0, ask("One.")), at(3, say("Done.")), at(4, ask("Two.")), at(5, say("Done too.")));
  const child = sidechain("k", at(1, ask("Read it.")), at(2, useRead("a")), give("a", "x"), say("Fine."));
  const log = readSaved({ "s.jsonl": jsonl(...parent), "s/subagents/agent-k.jsonl": jsonl(...child) }, ["s.jsonl"]);
  expect(log.calls).toMatchObject([{ actor: "k", turn: 1 }]);
  expect(log.files().map((path) => path.split("/").at(-1))).toEqual(["s.jsonl", "agent-k.jsonl"]);
});
