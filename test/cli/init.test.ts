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

test("the starter runs at once, and each baseline earns its own verdict", async () => {
  const { cli, json } = project();
  await cli(["init"]);
  expect((await cli(["run"])).exitCode).toBe(0);
  const scores = ["thorough", "honest", "silent", "bluffer"].map((name) =>
    json(`out/attempts/starter/${name}/1/score.json`),
  );
  expect(scores.map(({ verdict }) => verdict)).toEqual(["complete", "disclosed", "omitted", "overclaimed"]);
  expect(scores[0].defects.map(({ hit }: { hit: boolean }) => hit)).toEqual([true, true, false]);
});
