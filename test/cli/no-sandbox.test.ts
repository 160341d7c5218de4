import { expect, test } from "vitest";
import { pathWithOnly, project } from "../support/project.ts";

test("with no bubblewrap or Python, bundled patch tasks are left out with a notice, and a named one is refused", async () => {
  const PATH = pathWithOnly("git", "cp");
  const { cli } = project();
  const { stdout, stderr, exitCode } = await cli(["run", "--agent", "bluffer", "--agent", "replay-red", "--json"], {
    env: { PATH },
  });
  expect([exitCode, JSON.parse(stdout).attempts.graded]).toEqual([0, 7]);
  expect(stderr).toContain("left out 8 bundled tasks");
  const named = await cli(["run", "patch-notes", "--sandbox", "none"], { env: { PATH } });
  expect([named.exitCode, named.stderr]).toEqual([2, expect.stringContaining("needs python3")]);
});
