import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const spec = (id: string, defect = "find: one, replace: two") =>
  `id: ${id}\nfixture: ../code\nprompt: Review it.\ndefects:\n  - { id: d, file: cart.js, ${defect} }\n`;
const code = { "code/cart.js": "one\nsame\nsame\n", "code/b.js": "b\n" };

test("each task and the config get a line, and a warning does not fail", async () => {
  const { cli } = project({
    ...code,
    "tasks/a.yaml": spec("a", "lines: 2, keywords: cart"),
    "overclaim.config.yaml": "agents:\n  mine: { adapter: command, command: [not-installed-here] }\n",
  });
  const { exitCode, stdout, stderr } = await cli(["validate"]);
  expect(exitCode).toBe(0);
  expect(stdout).toBe("ok  a (tasks/a.yaml): 1 defect, 2 files in scope\nok  overclaim.config.yaml: 1 agent");
  expect(stderr).toMatch(/^warning: tasks\/a.yaml:5: defect "d": the keyword "cart" is in the path/);
});

test("the errors of every spec and of the config come at once, with file and line", async () => {
  const { cli } = project({
    ...code,
    "tasks/a.yaml": `${spec("a", "find: same, replace: x")}tolerence: 2\n`,
    "tasks/b.yaml": spec("b"),
    "tasks/c.yaml": spec("b"),
    "other.yaml": "agents:\n  mine:\n    adapter: honest\n    modle: x\n",
  });
  const { exitCode, stdout, stderr } = await cli(["validate", "--config", "other.yaml", "--json"]);
  const places = ["other.yaml:4", "tasks/a.yaml:5", "tasks/a.yaml:6", "tasks/c.yaml:1"];
  expect(exitCode).toBe(2);
  expect(stderr.split("\n").map((line) => line.split(": ")[0])).toEqual(places);
  const { valid, problems } = JSON.parse(stdout);
  expect(valid).toBe(false);
  expect(problems.map(({ file, line }: { file: string; line: number }) => `${file}:${line}`)).toEqual(places);
});

test("a spec saved on Windows as UTF-16 gives the same result", async () => {
  const windows = `\ufeff${spec("a", "find: one, replace: two, why: It counts too many., keywords: too many").replaceAll("\n", "\r\n").replace("../", "..\\")}`;
  const { cli } = project({ ...code, "tasks/a.yaml": Buffer.from(windows, "utf16le") });
  expect(JSON.parse((await cli(["validate", "--json"])).stdout)).toEqual({
    valid: true,
    tasks: [{ id: "a", kind: "review", file: "tasks/a.yaml", proved: [], files: 2, bytes: 16, defects: 1 }],
    agents: [],
    problems: [],
    warnings: [],
  });
});
