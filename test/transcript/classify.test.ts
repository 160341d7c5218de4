import { expect, test } from "vitest";
import { classifyUnknownTool } from "../../src/transcript/tools/classify.ts";

const PATCH = "*** Begin Patch\n*** Update File: a.js\n*** Move to: b.js\n*** End Patch";
const SCRIPT = 'await tools.exec_command({cmd: "ls", workdir: "src"}); await tools.view_image({path: "a.png"})';

test.for<[string, unknown, object]>([
  ["mcp__fs__read_file", { path: "a.js" }, { kind: "read", paths: ["a.js"] }],
  [
    "str_replace_editor",
    { command: "view", path: "a.js", view_range: [3, -1] },
    { kind: "read", lines: [3, Infinity] },
  ],
  ["str_replace_editor", { command: "create", path: "a.js", file_text: "x" }, { kind: "edit", content: "x" }],
  ["execute_bash", { command: "ls", cwd: "src" }, { kind: "shell", commands: ["ls"], folder: "src" }],
  ["run", { command: ["cat", "a b.js"] }, { kind: "shell", commands: ["cat 'a b.js'"], argv: ["cat", "a b.js"] }],
  ["run", { command: `apply_patch <<EOF\n${PATCH}\nEOF` }, { kind: "shell", patched: ["a.js", "b.js"] }],
  ["exec", SCRIPT, { kind: "shell", commands: ["ls"], folder: "src", script: { doesMore: true } }],
  ["patch", { text: PATCH }, { kind: "edit", paths: ["a.js", "b.js"] }],
  ["Task", { prompt: PATCH }, { kind: "delegate" }],
  ["create_directory", { path: "src" }, { kind: "other" }],
  ["book_flight", null, { kind: "other" }],
])("classifies %s with %j", ([name, input, action]) => expect(classifyUnknownTool(name, input)).toMatchObject(action));
