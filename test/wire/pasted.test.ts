import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitLines } from "../../src/input/text.ts";
import { collectEvidence, indexCorpus } from "../../src/seen/index.ts";
import { root } from "../support/needs.ts";
import { converse, DIALECTS, type Turn, toWireLog } from "../support/wire.ts";
import { readSaved } from "../transcript/logs.ts";

const lib = join(root, "node_modules/picomatch/lib");
const files: Record<string, string> = {
  ...Object.fromEntries(readdirSync(lib).map((name) => [`lib/${name}`, readFileSync(join(lib, name), "utf8")])),
  "index.js": "export * from './lib/scan.js';\n",
};
const scope = Object.entries(files).map(([path, text]) => ({ path, lines: splitLines(text) }));
const index = indexCorpus({ scope, others: [] });
const pasted = ["lib/scan.js", "index.js", "lib/utils.js"];
const expected = Object.fromEntries(pasted.map((path) => [path, files[path]?.match(/^.*\S/gm)?.length]));

function countCredited(turns: Turn[], system?: string) {
  const collector = collectEvidence(index, []);
  const log = toWireLog(converse(DIALECTS.chat, [...turns, { text: "OK" }], { system }));
  for (const event of readSaved({ "wire.jsonl": log }).events) collector.add(event);
  return Object.fromEntries([...collector.finish().files].map(([path, { count }]) => [path, count]));
}

const prefix = (text: string, label: (line: number) => string) =>
  splitLines(text)
    .map((line, at) => label(at + 1) + line)
    .join("\n");

const forms: Record<string, (path: string, text: string) => string> = {
  bare: (_, text) => text,
  fenced: (path, text) => `${path}\n\`\`\`js\n${text}\`\`\``,
  tagged: (path, text) => `<file path="${path}">\n${text}</file>`,
  "tagged on the same line": (path, text) => `<file path="${path}">${text.trimEnd()}</file>`,
  "after a label": (path, text) => `Review the file ${path} for bugs: ${text}`,
  numbered: (path, text) => `## ${path}\n${prefix(text, (line) => `${line}: `)}`,
  diff: (path, text) =>
    `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${splitLines(text).length} @@\n${prefix(text, () => "+")}`,
  JSON: (path, content) => JSON.stringify({ path, content }),
  "escaped XML": (path, text) =>
    `<file path="${path}">\n${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</file>`,
};

test.each(Object.entries(forms))("files pasted %s are credited exactly, in any message", (_, format) => {
  const texts = pasted.map((path) => format(path, files[path] ?? ""));
  expect(countCredited([{ user: texts.join("\n\n") }])).toEqual(expected);
  expect(countCredited([{ user: "Review them." }], texts.join("\n\n"))).toEqual(expected);
  expect(countCredited(texts.flatMap((user) => [{ user }, { text: "Next." }]))).toEqual(expected);
});

test("a file that is sent in pieces is credited whole", () => {
  const lines = splitLines(files["lib/scan.js"] ?? "");
  const pieces = lines.flatMap((_, at) => (at % 50 ? [] : [lines.slice(at, at + 50).join("\n")]));
  expect(countCredited(pieces.map((user) => ({ user })))).toEqual({ "lib/scan.js": expected["lib/scan.js"] });
});

test.each([
  ["read_file", { path: "lib/scan.js" }],
  ["list", { folder: "lib" }],
  ["get_context", {}],
])("all that a bot's own tool %s returns is credited", (name, input) => {
  const call = { id: "1", name, input };
  const result = pasted.map((path) => `${path}\n${files[path]}`).join("\n");
  expect(countCredited([{ user: "Review them." }, { calls: [call] }, { result, of: call }])).toEqual(expected);
});

test("a listing of the files, and a model's own copy of one, earn nothing", () => {
  const call = { id: "1", name: "list", input: {} };
  const turns = [{ user: "Review them." }, { text: files["lib/scan.js"], calls: [call] }];
  expect(countCredited([...turns, { result: Object.keys(files).join("\n"), of: call }])).toEqual({});
});
