import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git } from "../../dist/task/git.js";

/**
 * Calls `use` with a checkout of the session's commit, or with undefined if it has none. Each session gets a fresh one,
 * because `audit` takes a file that is newer than the rest for one that was changed.
 */
export async function withWorkspace({ clone, commit }, use) {
  if (!commit) return use(undefined);
  const folder = mkdtempSync(join(tmpdir(), "real-audit-"));
  try {
    // It reads the clone's objects where they are, so nothing is fetched and the clone is not written to.
    const objects = await git(clone, ["rev-parse", "--path-format=absolute", "--git-path", "objects"]);
    await git(folder, ["init", "--quiet"]);
    writeFileSync(join(folder, ".git/objects/info/alternates"), objects);
    await git(folder, ["checkout", "--quiet", "--detach", commit]);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
