import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate } from "../../src/index.ts";
import { project } from "../support/project.ts";
import { DILIGENT, shop, shopSpec } from "../support/shop.ts";

test("summaries name their keys and rules, and the gate warns of another key until the baseline is rescored", async () => {
  const { run, cli, json, read, write } = shop({ bot: DILIGENT });
  await run("--out", "before");
  const { key } = json("before/run.json").tasks[0];
  expect(json("before/summary.json")).toMatchObject({ rulesVersion: 2, tasks: [{ key }] });
  expect(read("before/summary.csv")).toContain(key);
  for (const file of ["before/summary.md", "before/report.html"]) {
    expect(read(file)).toMatch(new RegExp(`Scored by version 2 [^]*${key.slice(0, 12)}`));
  }
  write({ "tasks/shop.json": shopSpec().replace('"negative"', '"negative", "minus"') });
  await run();
  const { exitCode, stdout } = await cli(["gate", "--baseline", "before"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/answer keys differ from the baseline's: shop\..*"overclaim score before --tasks PATH"/);
  const saved = ["gate", "--baseline", "before/summary.json", "--json"];
  expect((await cli(saved)).stderr).toContain("answer keys differ");
  await cli(["score", "before", "--tasks", "tasks"]);
  expect(await cli(saved)).toMatchObject({ exitCode: 0, stderr: "" });
});

test("a summary that names no rules is of version 1, and gate and compare say how to rescore it", async () => {
  const { cli, dir, json } = project();
  for (const out of ["old", "out"])
    cpSync(join(import.meta.dirname, "../release/v1/out"), join(dir, out), { recursive: true });
  const { warnings } = JSON.parse((await cli(["gate", "--baseline", "old/summary.json", "--json"])).stdout);
  expect(warnings).toEqual([expect.stringMatching(/by version 1 .* by version 2\..*"overclaim score DIR"/)]);
  const { stdout } = await cli(["compare", "old", "out"]);
  expect(stdout).toMatch(/saved in old is by version 1 .*"overclaim score old"/);
  expect(stdout).not.toContain("saved in out");
  const { checks } = gate(json("old/summary.json"), { minRecall: 0, baseline: join(dir, "out/summary.json") });
  expect(checks).toContainEqual(expect.objectContaining({ rule: "min-recall", agent: "thorough", outcome: "pass" }));
});
