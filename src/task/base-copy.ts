import { cpSync, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isWithin } from "../sandbox/paths.ts";
import { isBuildFolder } from "./build-cache.ts";
import { copyListed, copyTree, findInstalledFolders, writeSnapshot } from "./copy.ts";
import type { Snapshot } from "./snapshot.ts";

export interface BaseFiles {
  /** Copy only these files of `root`. Installed packages are found without being listed. */
  files?: string[];
  /** Run on these files in place of `root`'s. Installed packages still come from `root`. */
  tree?: Snapshot;
}

/**
 * Copies the repository once, except folders too large to copy for every run.
 * Returns where to take each of those from.
 */
export async function makeBaseCopy(
  root: string,
  temporary: string,
  { files, tree }: BaseFiles,
): Promise<Map<string, string>> {
  const installed = new Map<string, string>();
  const filter = (path: string): boolean => {
    const name = basename(path);
    if (path !== root && (name === ".git" || name === "node_modules" || existsSync(join(path, "pyvenv.cfg")))) {
      if (existsSync(path)) installed.set(path, realpathSync(path));
      return false;
    }
    // The user's own build can be gigabytes, and has the repository's real path compiled into it.
    if (path !== root && isBuildFolder(path)) return false;
    const stats = statSync(path, { throwIfNoEntry: false });
    return name !== "__pycache__" && !isWithin(path, temporary) && (!stats || stats.isFile() || stats.isDirectory());
  };
  const listed = tree?.files.map(({ path }) => path) ?? files;
  if (listed) {
    for (const path of findInstalledFolders(root, listed)) installed.set(path, realpathSync(path));
    if (tree)
      writeSnapshot(
        tree,
        join(temporary, "base"),
        [...installed.keys()].map((path) => relative(root, path)),
      );
    else copyListed(root, listed, join(temporary, "base"), [...installed.keys()]);
  } else
    cpSync(root, join(temporary, "base"), {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      filter,
    });
  for (const [index, [path, source]] of [...installed].entries()) {
    if (basename(path) !== "node_modules") continue;
    // Test runners keep caches there, so it must be writable.
    const copy = join(temporary, `packages-${index}`, "node_modules");
    mkdirSync(dirname(copy));
    await copyTree(source, copy);
    installed.set(path, copy);
  }
  return installed;
}
