import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

test("--retry-errors repeats the repair arm of a damaged main attempt", async () => {
  const { cli, json, dir } = project();
  cpSync(join(import.meta.dirname, "v1"), dir, { recursive: true });
  const trial = "out/attempts/greet/repairer/1";
  const line =
    "run tasks/greet.yaml --agent repairer --feedback probes --rounds 2 --sandbox none --retry-errors --json";
  const countToRun = async () => JSON.parse((await cli([...line.split(" "), "--dry-run"])).stdout).toRun;
  expect(await countToRun()).toBe(0);
  rmSync(join(dir, trial, "stdout.log"));
  expect(await countToRun()).toBe(2);
  const { stdout } = await cli(line.split(" "));
  expect(JSON.parse(stdout).attempts).toMatchObject({ graded: 7, pending: 0 });
  expect(json(`${trial}.probes/attempt.json`).follows).toEqual(expect.any(String));
  expect(json(`${trial}.probes/attempt.json`).follows).toBe(json(`${trial}/attempt.json`).id);
});
