import { expect, test } from "vitest";
import { indexCorpus } from "../../src/seen/index.ts";
import { traceOrigin } from "../../src/seen/origin.ts";
import { creditPlainRead, creditPlainSearch } from "../../src/seen/plain.ts";
import { emptyTally } from "../../src/seen/tally.ts";
import { callTo } from "../transcript/events.ts";
import { corpusOf } from "./shown.ts";

const index = indexCorpus(corpusOf({ "src/a.js": "one();\ntwo();\nthree();\n", "src/b.js": "four();\ntwo();\n" }));
const READ = ["read", { filePath: "/ws/src/a.js" }] as const;
const shell = (command: string) => ["shell", { command }] as const;
const opencode = (body: string) =>
  `<path>/ws/src/a.js</path>\n<type>file</type>\n<content>\n${body}\n\n(Showing lines 1-2 of 3. Use offset=3.)\n</content>`;
const codex = (body: string) =>
  `Chunk ID: 0a1b2c\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n${body}`;
const gemini = (body: string) => `<untrusted_context>\nOutput: ${body}\nProcess Group PGID: 7\n</untrusted_context>`;

/** A digit for each of the five lines, or "declined" when the result is left to the general reader. */
function credited([name, input]: readonly [string, unknown], text: string): string {
  const tally = emptyTally(index);
  const origin = traceOrigin(callTo(name, input), { index, roots: ["/ws"], cwd: "" });
  const isPlain = creditPlainRead(tally, text, origin) || creditPlainSearch(tally, text, origin);
  return isPlain || tally.seen.includes(1) ? tally.seen.join("") : "declined";
}

test.for<[string, readonly [string, unknown], string, string]>([
  ["an opencode read", READ, opencode("1: one();\n2: two();"), "11000"],
  ["a Codex command", shell("sed -n 2,3p src/a.js"), codex("two();\nthree();\n"), "01100"],
  ["a Gemini command", shell("cat src/b.js"), gemini("four();\ntwo();"), "00011"],
  ["several files", shell("cat src/b.js; sed -n 1p src/a.js"), "four();\r\ntwo();\r\none();\r\n", "10011"],
  ["a search", shell("grep -rn two src"), "src/a.js:2:two();\nsrc/b.js:2:two();\n", "01001"],
  ["a wrapped search", shell("rg -n four"), codex("src/b.js:1:four();\n"), "00010"],
])("%s is checked in place", ([, call, text, expected]) => expect(credited(call, text)).toBe(expected));

test.for<[string, readonly [string, unknown], string]>([
  ["a wrapped read with an edited line", READ, opencode("1: one();\n2: two(2);")],
  ["a wrapped read with its middle cut", shell("cat src/a.js"), codex("one();\n…1 tokens truncated…\nthree();\n")],
  ["several files cut short", shell("cat src/a.js src/b.js"), "one();\ntwo();\nthree();\nfour();\n"],
  ["a search with a line cut for width", shell("grep -rn o src"), "src/a.js:1:one();\nsrc/a.js:2:two(\n"],
  ["a search with a number past the file's end", shell("grep -rn four src"), "src/a.js:4:four();\n"],
])("%s is left whole to the general reader", ([, call, text]) => expect(credited(call, text)).toBe("declined"));
