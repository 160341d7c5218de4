import { expect, test } from "vitest";
import { maskText } from "../../src/agent/secrets.ts";
import { restoreRequests } from "../../src/wire/restore.ts";
import { converse, DIALECTS, post, type Turn, toWireLog } from "../support/wire.ts";

const restore = (log: string) => [...restoreRequests(log.split("\n"))];
const { chat } = DIALECTS;
const ok = chat.whole({ text: "OK" });

function buildTurns(wordLength: number, resultLength: number): Turn[] {
  const turns = Array.from({ length: 200 }, (_, at): Turn[] => {
    const call = { id: `call_${at}`, name: "Bash", input: { command: `cat src/file-${at}.js` } };
    const [text, result] = [`${at} `.padEnd(wordLength, "w"), `${at} `.padEnd(resultLength, "r")];
    return [
      { text, calls: [call] },
      { result, of: call },
    ];
  });
  return [{ user: "Review it." }, ...turns.flat()];
}

// The first shape is mostly results, and the second mostly replies, which come once streamed and then again as history.
test.each([
  ["anthropic", 40, 300],
  ["chat", 600, 20],
] as const)(
  "200 turns of %s take at most twice the last request and reply",
  { timeout: 60_000 },
  (name, said, shown) => {
    const exchanges = converse(DIALECTS[name], buildTurns(said, shown));
    const { request = "", reply = "" } = exchanges.at(-1) ?? {};
    expect(exchanges).toHaveLength(200);
    expect(toWireLog(exchanges).length).toBeLessThanOrEqual(2 * (request.length + reply.length));
  },
);

test("every history comes back as it was sent, however it was rearranged", () => {
  const messages = ["a", "b", "c", "d".repeat(99)].map((content) => ({ role: "user", content, $: { $$: 0, $ref: 1 } }));
  const orders = [[0, 1], [0, 1, 2, 3], [1, 2, 3, 0, 1], [3, 3, 3], [3, 3, 3, 3, 2], [], [2, 0, 1, 2]];
  const sent = orders.map((order) => order.map((at) => messages[at]));
  const log = toWireLog(sent.map((history) => post(chat.path, { messages: history }, ok)));
  expect(restore(log).map((request) => request.outcome === "accepted" && request.history)).toEqual(sent);
});

test("a secret that a stream split in two is masked, and the references survive", () => {
  const secret = "sk-dummy-0123456789";
  const turns = [{ user: `${"Long. ".repeat(20)}${secret}` }, { text: secret }, { user: "Go on." }, { text: "Done." }];
  const log = maskText(toWireLog(converse(chat, turns)), [secret]);
  expect(log).not.toMatch(/sk-dummy|0123456789/);
  const history = ["Be brief.", `${"Long. ".repeat(20)}[secret]`, "[secret]", "Go on."].map((content) => ({ content }));
  expect(restore(log)[1]).toMatchObject({ history });
});

test("a log that is cut anywhere keeps every request that was written whole", () => {
  const log = toWireLog(converse(chat, buildTurns(60, 60).slice(0, 6)));
  for (let end = log.indexOf("\n"); end < log.length; end += 7) {
    const whole = log.slice(0, end).match(/^\{"r".*\}$/gm)?.length ?? 0;
    expect(restore(log.slice(0, end)).filter(({ outcome }) => outcome === "accepted")).toHaveLength(whole);
  }
});

test("a body that is nested too deeply is unreadable, and later requests are still stored", () => {
  const deep = { ...post(chat.path, {}, ok), request: `{"messages":[${"[".repeat(50_000)}${"]".repeat(50_000)}]}` };
  const log = toWireLog([deep, post(chat.path, { messages: [] }, ok)]);
  expect(restore(log).map(({ outcome }) => outcome)).toEqual(["unreadable", "accepted"]);
});
