import { execFile } from "node:child_process";
import { lstatSync, readdirSync, unlinkSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { resolve } from "node:path";
import { promisify } from "node:util";

/** Below this many entries, removing here is quicker than starting `rm`. */
const SMALL_TREE = 200;

/** Removes a temporary folder, even where an agent left read-only or endlessly deep ones. It never throws. */
export async function removeTree(dir: string): Promise<void> {
  if ((await removeSmall(dir)) || (await succeeds("rm", "-rf", resolve(dir)))) return;
  await succeeds("chmod", "-R", "u+rwX", resolve(dir));
  if (await succeeds("rm", "-rf", resolve(dir))) return;
  // A full process table leaves no room for `rm`.
  await rm(dir, { recursive: true, force: true }).catch(() => undefined);
}

/** Follows no link. It gives up, with part of the work done, on a large tree or any error. */
async function removeSmall(root: string): Promise<boolean> {
  try {
    const stats = lstatSync(root, { throwIfNoEntry: false });
    if (!stats) return true;
    if (!stats.isDirectory()) return false;
    const folders = [root];
    let count = 0;
    for (const folder of folders) {
      const entries = readdirSync(folder, { withFileTypes: true });
      count += entries.length;
      if (count > SMALL_TREE) return false;
      for (const entry of entries) {
        if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
        else unlinkSync(`${folder}/${entry.name}`);
      }
    }
    // Freeing a folder's block can wait for the disk, which must not hold up the agents' output.
    for (const folder of folders.reverse()) await rmdir(folder);
    return true;
  } catch {
    return false;
  }
}

async function succeeds(program: string, ...args: string[]): Promise<boolean> {
  try {
    await promisify(execFile)(program, args);
    return true;
  } catch {
    return false;
  }
}
