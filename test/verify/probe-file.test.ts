import { expect, it } from "vitest";
import { describeInput } from "../../src/verify/describe.ts";
import { parseProbe, readProbes, toProbeFile } from "../../src/verify/probe-file.ts";
import { bindArguments } from "../../src/verify/targets/bind.ts";
import { resolveTarget } from "../../src/verify/targets/index.ts";
import { scratch } from "../support/project.ts";

const parsed = (rest: string) => parseProbe("p.json", `{"target": "a.js::f", ${rest}}`, "file");

it("reads files as people save them, and a bad one spoils no other", () => {
  const dir = scratch({
    "a.json": Buffer.from('\uFEFF{"target": "./a.py::f",\r\n"arguments": [1], "variables": {"N": 1}}', "utf16le"),
    "a.py": "\uFEFF#!/usr/bin/env python\r\n# target: a.py::f\r\nf()\r\n",
    "b.json": "{",
    "c.mjs": "\n",
    "README.md": "notes",
  });
  expect(readProbes(dir)).toMatchObject([
    { id: "a.json", target: "a.py::f", data: { args: [1], env: { N: "1" } } },
    { id: "a.py", target: "a.py::f", form: "script" },
    { id: "b", rule: "parse_error" },
    { id: "c", rule: "no_probe_files" },
  ]);
});

it.each([
  ['"expected": 1', "never an expected output or a verdict"],
  ['"verdict": "insecure"', "never an expected output or a verdict"],
  ['"flies": {}', 'did you mean "files"'],
  ['"args": [], "arguments": []', "Keep one"],
  ['"request": {"path": "a"}', '"request.path" must start with /'],
  ['"request": {"path": "/", "qurey": {}}', 'did you mean "query"'],
  ['"request": {"path": "/", "json": {}, "body": ""}', "more than one body"],
  ['"request": {"path": "/"}, "args": [1]', "more than one kind of input"],
  ['"command": "ls"', '"command" must be a list'],
  ['"args": "x"', '"args" must be a list'],
])("refuses %s", (rest, reason) => {
  expect(parsed(rest)).toMatchObject({ form: "broken", reason: expect.stringContaining(reason) });
});

it("keeps __proto__ as data, there and back", () => {
  const { text } = toProbeFile(parsed('"args": [{"__proto__": {"a": 1}}], "kwargs": {"__proto__": 2}'));
  expect(text.replace(/\s/g, "")).toBe('{"target":"a.js::f","args":[{"__proto__":{"a":1}}],"kwargs":{"__proto__":2}}');
});

it("puts arguments given by name in their places", async () => {
  const target = await resolveTarget("a.js::f", "function f(a, b = 'x', { c }) {}");
  if (!target) throw new Error("no target");
  expect(bindArguments(parsed('"arguments": {"c": 3, "a": 1}'), target)).toMatchObject({
    data: { args: [1, "x", { c: 3 }] },
  });
  expect(bindArguments(parsed('"arguments": {"z": 1}'), target)).toMatchObject({ rule: "parse_error" });
});

it.each([
  ['"request": {"path": "/a/{id}", "params": {"id": 1}, "signedIn": true}', 'GET /a/{id} params {"id":1} (signed in)'],
  ['"request": {"method": "put", "path": "/", "form": {"__proto__": "a\\n"}}', 'PUT / form {"__proto__":"a\\n"}'],
  ['"command": ["add", "--name", "a b"], "env": {"A": 1}', 'command ["add","--name","a b"] env {"A":"1"}'],
])("reads, saves and describes %s", (rest, line) => {
  const { name, text } = toProbeFile(parsed(rest));
  expect(describeInput(parseProbe(name, text, "file"))).toBe(line);
});
