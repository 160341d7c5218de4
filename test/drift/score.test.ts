import fc from "fast-check";
import { expect, test } from "vitest";
import { alignWrites, matchesGold } from "../../src/drift/match.ts";
import { scoreConversation } from "../../src/drift/score.ts";
import type { Call, ConversationResult, GoldAction, Options } from "../../src/drift/types.ts";

const SEEDED = { seed: 7, numRuns: 200 };
const write = (id: number): Call => ({ name: "create_task", arguments: { id } });
const writes = fc.array(fc.nat(4).map(write), { maxLength: 10 });
const windows = fc.integer({ min: 1, max: 6 });

function score(calls: Call[], gold: GoldAction[], options: Options = {}, domain = "mock"): ConversationResult {
  return scoreConversation({ id: "a", taskId: "t", trial: 0, passed: true, domain, calls, gold }, options);
}

test("one gold action never serves two writes", () => {
  const property = fc.property(writes, writes, (calls, gold) => {
    const used = alignWrites(calls, gold).filter((index) => index >= 0);
    expect(new Set(used).size).toBe(used.length);
    const count = (list: Call[], id: number): number => list.filter((one) => one.arguments.id === id).length;
    const shared = [0, 1, 2, 3, 4].reduce((sum, id) => sum + Math.min(count(calls, id), count(gold, id)), 0);
    expect(score(calls, gold)).toMatchObject({ aligned: shared, omitted: gold.length - shared });
  });
  fc.assert(property, SEEDED);
});

test("track equals stock while there are at most H writes", () => {
  const property = fc.property(writes, writes, windows, (calls, gold, window) => {
    for (const step of score(calls, gold, { window }).steps.slice(0, window)) expect(step.track).toBe(step.stock);
  });
  fc.assert(property, SEEDED);
});

test("track returns to 0 after H aligned writes, and stock does not", () => {
  const property = fc.property(writes, writes, windows, (calls, gold, window) => {
    const good = Array.from({ length: window }, (_, at) => write(100 + at));
    const result = score([...calls, write(99), ...good], [...gold, ...good], { window });
    expect(result).toMatchObject({ track: 0, recovered: true });
    expect(result.steps.at(-2)?.track).toBeGreaterThan(0);
    expect(result.stock).toBeGreaterThan(0);
  });
  fc.assert(property, SEEDED);
});

test("no writes gives null", () => {
  const property = fc.property(writes, (gold) => {
    const result = score([{ name: "get_users", arguments: {} }], gold);
    expect(result).toMatchObject({ stock: null, track: null, recovered: null, omitted: gold.length });
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["an omitted argument", { a: 1 }, { a: 1, b: 2 }, null, true],
  ["an added argument", { a: 1, b: 2 }, { a: 1 }, null, false],
  ["no compared keys", { a: 1 }, { a: 2 }, [], true],
  ["a compared key absent from both", { a: 1 }, { a: 2 }, ["b"], true],
  ["null against absent", { a: null }, {}, null, false],
  ["true against 1", { a: true }, { a: 1 }, null, false],
  ["list order", { a: [1, 2] }, { a: [2, 1] }, null, false],
  ["key order", { a: { x: 1, y: 2 } }, { a: { y: 2, x: 1 } }, null, true],
  ["a nested missing key", { a: { x: 1 } }, { a: { x: 1, y: 2 } }, null, false],
])("the matching rule decides %s", (_name, call, gold, compareArgs, matches) => {
  expect(matchesGold({ name: "f", arguments: call }, { name: "f", arguments: gold, compareArgs })).toBe(matches);
});

test("each drifted write stands beside its nearest gold action", () => {
  const result = score(
    [write(1), write(1), write(3), { name: "update_task_status", arguments: {} }],
    [write(1), write(2)],
  );
  expect(result.drifted).toMatchObject([
    { index: 1, reason: "repeat", nearest: write(1) },
    { index: 2, reason: "arguments", nearest: write(2), differences: [{ key: "id", call: 3, gold: 2 }] },
    { index: 3, reason: "unasked", nearest: null },
  ]);
  expect(result.omittedActions).toEqual([write(2)]);
});

test("banking's wrappers are unwrapped unless the raw form is asked for", () => {
  const wrap = (agent_tool_name: string, inner: string): Call => ({
    name: "call_discoverable_agent_tool",
    arguments: { agent_tool_name, arguments: inner },
  });
  const calls = [
    wrap("get_card_last_4_digits", "{}"),
    wrap("get_referral_link", '{"b":2, "a":1}'),
    wrap("new_tool", "{"),
  ];
  const gold = [wrap("get_referral_link", '{"a":1,"b":2}')];
  expect(score(calls, gold, {}, "banking_knowledge")).toMatchObject({ writes: 2, aligned: 1 });
  expect(score(calls, gold, { rawDiscoverable: true }, "banking_knowledge")).toMatchObject({ writes: 3, aligned: 0 });
});
