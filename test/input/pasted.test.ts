import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { parseDocument, readDocument } from "../../src/input/document.ts";
import { isSpec } from "../../src/task/recognize.ts";
import { scratch } from "../support/project.ts";

const schema = z.strictObject({ prompt: z.string(), words: z.array(z.string()), limit: z.number().default(3) });
const read = (text: string) => parseDocument(readDocument(join(scratch({ "a.yaml": text }), "a.yaml")), schema);

test.each([
  ["a fenced block", "\n```yaml\nprompt: Look here\nwords: [a]\n```\n"],
  ["fenced JSON", '```json\r\n{ "prompt": "Look here", // why\r\n "words": ["a"] }\r\n```'],
  ["no-break spaces", "prompt:\u00a0Look here\nwords:\n\u00a0\u00a0-\u00a0a\n"],
  ["no-break spaces in JSON", '{\n\u00a0"prompt":\u00a0"Look here", "words": ["a"] }'],
  ["null for a default", '{ "prompt": "Look here", "words": ["a"], "limit": null }'],
  ["comments", "prompt: Look here # 12\nwords:\n  - a #1\nlimit: 3 #2\n"],
])("a file with %s gives the plain file's value", (_name, text) => {
  expect(read(text)).toEqual({ prompt: "Look here", words: ["a"], limit: 3 });
});

test("an anchor that is used is no mistake", () => {
  expect(read("prompt: &p x\nwords: [*p]\n").words).toEqual(["x"]);
});

test.each([
  ["prompt: Review PR #12 closely\nwords: []", ':1: YAML drops the text from "#12" on'],
  ["words: []\nprompt: && ready", ':2: YAML reads "&&" as an anchor'],
  ["prompt: x\nwords: [“cap”]", ":2: “cap” is in curly quotes"],
  ["prompt: x\nwords:\n  - a: b\n\tc: d\n    e: f", ":4: is indented with a tab"],
  ["```\nprompt: x\nwords: 3\n```", ':3: "words" must be a list'],
])("%j is refused at its line", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("a pasted spec is still known for one, so it stays out of a workspace", () => {
  expect(isSpec("id:\u00a0a\nfixture:\u00a0.\nprompt:\u00a0Look\n")).toBe(true);
});
