import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/config.ts";
import { scratch } from "../support/project.ts";

const load = (content: string | Uint8Array) => loadConfig(join(scratch({ "c.yaml": content }), "c.yaml"));

test.for(["", "# nothing yet\n", "agents:\n", '{"$schema": "x"}'])("%j has no agents", (text) => {
  expect(load(text).agents).toEqual({});
});

test("reads a file saved as UTF-16 with CRLF, and keeps numbers as they were typed", () => {
  const text = "\uFEFFagents:\r\n  a: { command: [bot, 1.0], model: 4.10, env: { PIN: 007 }, okExitCodes: 1 }\r\n";
  expect(load(Buffer.from(text, "utf16le")).agents).toEqual({
    a: { command: ["bot", "1.0"], model: "4.10", env: { PIN: "007" }, okExitCodes: [1] },
  });
});

test("reports every mistake at once, each on its line", () => {
  const lines = [
    "agents:",
    "  a: { comand: x }",
    "  A: { adapter: claude-cod }",
    "  ../up: { command: x }",
    "  b: { extends: b }",
    "  c: { command: x, subagents: never }",
  ];
  const expected = [
    /c\.yaml:2: agent "a": unknown key "comand"\. Did you mean "command"\?/,
    /c\.yaml:3: agents "a" and "A" differ only in letter case/,
    /c\.yaml:3: agent "A": unknown adapter "claude-cod"\. Did you mean "claude-code"\?/,
    /c\.yaml:4: .*names a folder/,
    /c\.yaml:5: agent "b": "extends" goes in a circle: b → b/,
    /c\.yaml:6: .*must be allow or forbid or require/,
  ];
  const problems = expect.objectContaining({ length: expected.length });
  expect(() => load(lines.join("\n"))).toThrow(expect.objectContaining({ problems }));
  for (const pattern of expected) expect(() => load(lines.join("\n"))).toThrow(pattern);
});
