import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { nearest, parseDocument, readDocument } from "../../src/input/document.ts";
import { InputError } from "../../src/input/error.ts";
import { listOf } from "../../src/input/schema.ts";
import { scratch } from "../support/project.ts";

const schema = z.strictObject({
  name: z.string(),
  words: listOf(z.string()).default([]),
  agents: z.record(z.string(), z.strictObject({ model: z.string(), trials: z.int().min(1).optional() })).optional(),
});

function load(content: string | Uint8Array): unknown {
  return parseDocument(readDocument(join(scratch({ "a.yaml": content }), "a.yaml")), schema);
}

function problemsOf(content: string | Uint8Array): string[] {
  try {
    load(content);
  } catch (error) {
    if (error instanceof InputError) return error.problems.map(({ line, message }) => `${line}: ${message}`);
    throw error;
  }
  return [];
}

const clean = "name: |\n  café\n  two\nwords: [a]\n";

test.each([
  ["a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
  ["CR alone", clean.replaceAll("\n", "\r")],
  ["UTF-16LE", Buffer.from(`\uFEFF${clean}`, "utf16le")],
  ["UTF-16BE with no BOM", Buffer.from(clean, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(clean, "latin1")],
  [
    "JSON with tabs, comments and a trailing comma",
    '// top\n{\n\t"name":\t"café\\ntwo\\n", // why\n\t/* b */"words": "a",\n}',
  ],
])("a file saved with %s reads as the clean one", (_name, content) => {
  expect(load(content)).toEqual({ name: "café\ntwo\n", words: ["a"] });
});

test("what looks like a comment inside a JSON string is kept", () => {
  expect(load('{"name": "a // b /* c */ \\" //"}')).toEqual({ name: 'a // b /* c */ " //', words: [] });
});

test("numbers and booleans are text as typed where text is wanted", () => {
  expect(load("name: 1.50\nwords: [007, 0x1F, True, null]")).toEqual({
    name: "1.50",
    words: ["007", "0x1F", "True", "null"],
  });
});

test("a key with nothing after it is absent", () => {
  expect(load("name: a\nwords:\nagents:\n")).toEqual({ name: "a", words: [] });
});

test("merge keys work", () => {
  expect(load("name: a\nagents:\n  x: &x { model: 4.10 }\n  y: { <<: *x, trials: 2 }")).toMatchObject({
    agents: { x: { model: "4.10" }, y: { model: "4.10", trials: 2 } },
  });
});

test("every problem comes at once, each with its line, and a misspelt key counts once", () => {
  expect(problemsOf("nmae: a\nwords:\n  - a\n  - {b: c}\nagents:\n  x:\n    trials: 0\n    colour: red\n")).toEqual([
    '1: unknown key "nmae". Did you mean "name"?',
    '4: entry 2 of "words" must be text, but is keys with values. Put it in quotes.',
    '6: agent "x": "model" is missing. Add it.',
    '7: agent "x": "trials" must be at least 1, but is 0.',
    '8: agent "x": unknown key "colour". The keys are model, trials.',
  ]);
});

test.each([
  ["name: a\nname: b", '2: the key "name" is given twice. Keep one.'],
  ['{\n"name": "a",\n"name": "b"}', '3: the key "name" is given twice. Keep one.'],
  ["name: !ready && open", '1: a value that starts with "!" needs quotes.'],
  ["name: ! ready", '1: a value that starts with "!" needs quotes.'],
  ["name: a\nwords: **/x.ts", '2: a value that starts with "*" needs quotes: "**/x.ts".'],
  ["name: a\nwords: &w [*w]", "2: the alias *w refers to itself. Write the value out."],
  ["agents:\n\tx: 1", "2: is indented with a tab, which YAML forbids. Use spaces."],
  ["name: a\n---\nname: b", "2: a second document starts here. Give each its own file."],
  ["", "1: the file must be keys with values, but is empty."],
])("%j is refused with its cause", (content, problem) => {
  expect(problemsOf(content)).toEqual([problem]);
});

test("aliases that multiply are refused", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`);
  expect(() => load(["k0: &k0 x", ...levels].join("\n"))).toThrow("aliases expand past the limit");
});

test("a file past 1 MB is refused", () => {
  expect(() => load(`name: ${"a".repeat(1024 * 1024)}`)).toThrow("larger than the limit of 1 MB");
});

test("the nearest word is one a slip away, or none", () => {
  const known = ["id", "maxFindings", "replace", "file"];
  const typed = ["max_findings", "replacement", "flie", "colour", "x"];
  expect(typed.map((word) => nearest(word, known))).toEqual(["maxFindings", "replace", "file", undefined, undefined]);
});
