import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("the starter is valid, with no warning", async () => {
  const { cli } = project();
  expect((await cli(["init"])).stdout).toMatch(/overclaim run$/);
  const { exitCode, stdout, stderr } = await cli(["validate"]);
  expect([exitCode, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("3 defects, 4 files in scope");
});

test("files that are there are kept, and a config of the user's gets no rival", async () => {
  const { cli, dir, read } = project({ "overclaim.config.json": "{}", "tasks/starter.yaml": "mine" });
  const { kept, next } = JSON.parse((await cli(["init", "--json"])).stdout);
  expect(kept).toEqual(["overclaim.config.json", "tasks/starter.yaml"]);
  expect(kept.map(read)).toEqual(["{}", "mine"]);
  expect(existsSync(join(dir, "overclaim.config.yaml"))).toBe(false);
  expect(next).toContain("--agent thorough");
});
