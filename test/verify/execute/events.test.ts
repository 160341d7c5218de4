import { expect, test } from "vitest";
import { eventReader } from "../../../src/verify/execute/events.ts";

const sealed = (event: object) => `seal ${JSON.stringify({ inTarget: true, ...event })}\n`;
const call = sealed({ type: "call", args: ["é"], names: ["a"] });

function read(text: string, size = 65536) {
  const [reader, bytes] = [eventReader("seal"), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += size) reader.write(bytes.subarray(at, at + size));
  return reader.end();
}

test("events survive any split, and a line cut off by death is no forgery", () => {
  expect(read(`${call}seal {"type":"ret`, 1)).toEqual({
    events: [{ type: "call", args: ["é"], names: ["a"], inTarget: true }],
    truncated: false,
    inTarget: true,
  });
});

test.for([
  '{"type":"done","inTarget":false}\n',
  "no end of line",
  "seal {\n",
  "seal null\n",
  sealed({ type: "sql", text: 1, params: null }),
  sealed({ type: "constructor" }),
  `seal {"type":"call","inTarget":true,"names":[],"args":${"[".repeat(300)}${"]".repeat(300)}}\n`,
])("unsealed or malformed line %# is tampering", (line) => {
  expect(read(line).events.map(({ type }) => type)).toEqual(["tamper"]);
});

test("a flood is cut, and the call's end is still kept", () => {
  const flood = sealed({ type: "log", via: "stdout", text: "x" }).repeat(6000);
  const { events, truncated, inTarget } = read(call + flood + sealed({ type: "return", value: null, args: [] }));
  expect([events.length, events.at(-1)?.type, truncated, inTarget]).toEqual([5002, "return", true, false]);
});
