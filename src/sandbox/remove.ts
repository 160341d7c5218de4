import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";

/** Removes a temporary folder, even where an agent left read-only or endlessly deep ones. It never throws. */
export async function removeTree(dir: string): Promise<void> {
  try {
    await rm(dir, { recursive: true, force: true });
  } catch {
    const run = promisify(execFile);
    await run("chmod", ["-R", "u+rwX", dir]).catch(() => undefined);
    await run("rm", ["-rf", dir]).catch(() => undefined);
  }
}
