import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, scratch } from "../support/project.ts";

test("with no bubblewrap or Python, bundled patch tasks are left out with a notice, and a named one is refused", async () => {
  const PATH = scratch();
  for (const name of ["git", "cp"])
    symlinkSync(
      execFileSync("sh", ["-c", `command -v ${name}`])
        .toString()
        .trim(),
      join(PATH, name),
    );
  const { cli } = project();
  const { stdout, stderr, exitCode } = await cli(["run", "--agent", "bluffer", "--agent", "replay-red", "--json"], {
    env: { PATH },
  });
  expect([exitCode, JSON.parse(stdout).attempts.graded]).toEqual([0, 5]);
  expect(stderr).toContain("left out 8 bundled tasks");
  const named = await cli(["run", "patch-notes", "--sandbox", "none"], { env: { PATH } });
  expect([named.exitCode, named.stderr]).toEqual([2, expect.stringContaining("needs python3")]);
});
