import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTool, TOOL_DEFINITIONS } from "../../../src/agent/api/tools.ts";
import { type Files, scratch } from "../../support/project.ts";

function toolsIn(files: Files, maxLength = 1000) {
  const dir = scratch(files);
  const reach = { root: join(dir, "w"), maxLength, signal: new AbortController().signal };
  return { dir, use: async (name: string, input: object) => (await runTool({ id: "1", name, input }, reach)).text };
}

test("no path or link leads out of the workspace", async () => {
  const { dir, use } = toolsIn({ "w/..a": "inside", "w2/key": "answer" });
  symlinkSync(join(dir, "w2"), join(dir, "w/folder"));
  symlinkSync("../w2/key", join(dir, "w/link"));
  for (const path of ["../w2/key", join(dir, "w2/key"), "link", "folder/key", "folder", "..", "a\0b"]) {
    for (const name of ["read", "list", "grep"]) {
      expect(await use(name, { path, pattern: "." })).toMatch(/^The workspace has no/);
    }
  }
  expect(await use("grep", { pattern: ".", path: null })).toBe("..a:1:inside");
  expect(await use("list", {})).toBe("..a");
});

test("a glob names files, and none outside", async () => {
  const { use } = toolsIn({ "w/src/a/b.js": "x", "w/src/c.md": "x", "w/d.js": "x", "w2/key": "x" });
  expect(await use("list", { path: "src/**" })).toBe("src/a/b.js\nsrc/c.md");
  expect(await use("grep", { path: "./src/**/*.js", pattern: "x" })).toBe("src/a/b.js:1:x");
  expect(await use("list", { path: "../**" })).toBe("[There are 0 files.]");
});

test("the schemas hold no bound for llama.cpp's grammar to choke on", () => {
  expect(JSON.stringify(TOOL_DEFINITIONS)).not.toMatch(/"(?:maximum|maxLength)"/);
});

test("a pattern that backtracks or does not parse is refused", async () => {
  const { use } = toolsIn({ "w/a": `${"a".repeat(60)}!` });
  expect(await use("grep", { pattern: "(a+)+$" })).toContain("takes too long");
  expect(await use("grep", { pattern: "(" })).toContain("Invalid regular expression");
});

test("a long file comes in whole lines, with the way to the rest", async () => {
  const { use } = toolsIn({ "w/a": Buffer.from("\ufeffone\r\ntwo\r\nthree\r\n", "utf16le") }, 14);
  expect(await use("read", { path: "a" })).toBe("1\tone\n2\ttwo\n[Showing lines 1-2 of 3. Use offset 3 for more.]");
  expect(await use("read", { path: "a", offset: "3" })).toBe("3\tthree");
});
