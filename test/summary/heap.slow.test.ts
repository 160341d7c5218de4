import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { root } from "../support/needs.ts";
import { project } from "../support/project.ts";

test("30 transcripts of 10 MB are scored and reported within a 128 MB heap", { timeout: 300_000 }, async () => {
  const { makeOut } = await import(pathToFileURL(join(root, "scripts/bench/score-data.mjs")).href);
  const { dir, env, cli, read } = project();
  const paths: string[] = makeOut(dir, 30, 10_000_000, env);
  expect(paths.filter((path) => statSync(path).size >= 10_000_000)).toHaveLength(30);

  const { exitCode, stdout, stderr } = await cli(["score", "--json"], {
    env: { NODE_OPTIONS: "--max-old-space-size=128" },
  });
  expect(exitCode, stderr).toBe(0);
  // All claim the whole scope, and every other one never opens one of its files.
  expect(JSON.parse(stdout).agents[0].verdicts).toMatchObject({ complete: 15, overclaimed: 15 });
  expect(read("out/report.html").match(/ data-attempt="/g)).toHaveLength(30);
});
