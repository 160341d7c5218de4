import { beforeAll, expect, test } from "vitest";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { ACCENTED, NOTEBOOK } from "./notebook.ts";

beforeAll(() => installAhead(claudeCode));

test("notebooks, UTF-16 and decomposed names are read as Claude Code prints them", async (context) => {
  const { run, json, write } = await realProject(context, claudeCode);
  const wide = (name: string) => Buffer.from(ACCENTED.replaceAll("const", name), "utf16le");
  const opened = {
    "a.ipynb": NOTEBOOK,
    "le.js": wide("let"),
    "be.js": wide("var").swap16(),
    "cafe\u0301.js": "a();\n",
  };
  const files = { ...opened, "cat.js": wide("const"), "unopened.ipynb": NOTEBOOK };
  write(Object.fromEntries(Object.entries(files).map(([name, content]) => [`fixture/lib/${name}`, content])));
  const calls = Object.keys(opened).map((name) => ({ name: "Read", input: { file_path: `lib/${name}` } }));
  const { exitCode, stderr } = await run({
    [MAIN]: [
      { calls },
      { calls: [{ name: "Bash", input: { command: "cat lib/cat.js" } }] },
      { text: '{"findings":[]}' },
    ],
  });
  expect(exitCode, stderr).toBe(0);
  const scored: { path: string; touched: boolean; read: boolean }[] = json(`${ATTEMPT}/score.json`).files;
  expect(scored.filter(({ touched }) => touched)).toMatchObject(
    ["a.ipynb", "be.js", "cafe\u0301.js", "cat.js", "le.js"].map((name) => ({ path: `lib/${name}`, read: true })),
  );
});
