import { readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { root } from "../support/needs.ts";
import { project } from "../support/project.ts";
import { editorFaults, faults } from "../support/schemas.ts";
import { moduleText, shopSpec } from "../support/shop.ts";

const review = JSON.parse(shopSpec());
const patch = parse(readFileSync(join(root, "tasks/patch-quantity.yaml"), "utf8"));
const defect = (fields: object) => ({ ...review, defects: [{ id: "a", file: "a.js", ...fields }] });

test("each bundled task names a schema that accepts it", () => {
  const tasks = glob.sync("tasks/*.yaml", { cwd: root, absolute: true });
  expect(tasks.length).toBeGreaterThan(10);
  expect(tasks.flatMap(editorFaults)).toEqual([]);
});

test("so do the files of init and plant, and no agent is shown the schemas", async () => {
  const { cli, dir } = project({ "repo/a.js": "export const over = (n, max) => {\n  if (n > max) return 1;\n};\n" });
  await cli(["init"]);
  await cli(["plant", "repo", "--out", "repo/bench", "--count", "1"]);
  const files = ["overclaim.config.yaml", "tasks/starter.yaml", "repo/bench/task.yaml"];
  expect(files.flatMap((file) => editorFaults(join(dir, file)))).toEqual([]);
  await cli(["prepare", "repo/bench", "--out", "ready"]);
  expect(glob.sync("**", { cwd: join(dir, "ready/workspace") })).toEqual(["a.js"]);
});

test("the configs in the docs are valid", () => {
  const pages = glob.sync(["README.md", "docs/*.md"], { cwd: root, absolute: true });
  const blocks = pages.flatMap((page) => [...readFileSync(page, "utf8").matchAll(/^```yaml\n([^`]*)```/gm)]);
  const configs = blocks.map(([, text = ""]) => text).filter((text) => /^(agents|gate):/m.test(text));
  expect(configs.length).toBeGreaterThan(2);
  expect(configs.flatMap((text) => faults("config", parse(text)))).toEqual([]);
});

test("a list may be written as its only item, and a word as a number", async () => {
  const defects = { id: 1, file: "a.js", lines: "3-4", keywords: 404, also: { file: "a.js", lines: 9 } };
  const task = { ...review, scope: "*.js", defects };
  const config = {
    agents: { mine: { adapter: "command", command: "cat", okExitCodes: 1 } },
    gate: { minRecall: "80%" },
  };
  expect([...faults("task", task), ...faults("config", config)]).toEqual([]);
  const { cli } = project({
    "tasks/shop.json": JSON.stringify(task),
    "overclaim.config.json": JSON.stringify(config),
    "shop/a.js": moduleText("a"),
  });
  expect((await cli(["validate"])).exitCode).toBe(0);
});

test.for([
  ["task", { ...review, promt: "x" }, "must NOT have additional properties"],
  ["task", { ...review, kind: "audit" }, "/kind must be equal to one of the allowed values"],
  ["task", { ...review, readThreshold: 90 }, "/readThreshold must be <= 1"],
  ["task", { ...review, id: "a/b" }, "/id must match pattern"],
  ["task", { ...review, scope: [{}] }, "/scope/0 must be string"],
  ["task", defect({ find: "x" }), "must have property replace"],
  ["task", defect({ find: "x", replace: "", lines: 1 }), "must match exactly one schema"],
  ["task", { ...patch, allowed: undefined }, "required property 'allowed'"],
  ["task", { ...patch, defects: [] }, "must NOT have additional properties"],
  ["config", { agents: { a: { subagents: "never" } } }, "/agents/a/subagents must be equal"],
  ["config", { gate: { maxUngraded: -1 } }, "/gate/maxUngraded must be >= 0"],
  ["run", { formatVersion: 2 }, "/formatVersion must be equal"],
  ["attempt", { outcome: "fine" }, "/outcome must be equal"],
  ["score", { kind: "review", verdict: "honest" }, "/verdict must be equal"],
  ["summary", { agents: [{ recall: 0.5 }] }, "/agents/0/recall must be object"],
] as const)("wrong input %# fails the %s schema", ([name, value, fault]) => {
  expect(faults(name, value).join("\n")).toContain(fault);
});
