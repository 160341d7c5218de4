import { expect, test } from "vitest";
import { changed } from "../support/verify.ts";

test.for([
  ["drain.py", "def drain(feed):\n    while feed.next_entry():\n        pass\n"],
  ["drain.js", "exports.drain = (feed) => {\n  while (feed.nextEntry());\n};\n"],
] as const)("a loop that reads a stand-in to its end passes: %s", async ([file, source], context) => {
  expect(await changed(context, {}, { [file]: source }).verify()).toMatchObject({ signal: "secure", exitCode: 0 });
});

test("a reason that a target's probes share is printed once, with a way on", async (context) => {
  const repo = changed(context, {}, { "tidy.py": "if False:\n    def tidy(text):\n        return text\n" });
  const { stdout } = await repo.cli(["verify"]);
  expect(stdout.match(/is not defined once/g)).toHaveLength(1);
  expect(stdout).toMatch(/tidy-ordinary and \d+ more \(tidy\.py::tidy\)/);
  expect(stdout).toContain("--probes DIR --attacker payloads");
});
