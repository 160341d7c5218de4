import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import type { Ignore } from "ignore";
import { compareText, hashOf } from "../input/hash.ts";
import { readContent } from "./fixture.ts";
import { listParentFolders, noRules, withRules } from "./ignore.ts";
import { makePristineCheck } from "./pristine.ts";
import type { Snapshot, SnapshotFile } from "./snapshot.ts";

/** Sorted paths. Those in `changed` and `added` may be links, and those in `changed` special files. */
export interface Changes {
  changed: string[];
  added: string[];
  removed: string[];
}

/** What an agent did to its workspace. The agent controls the folder, so no link is followed and git is not run. */
export function findChanges(snapshot: Snapshot, dir: string): Changes {
  const missing = new Map(snapshot.files.map((file) => [file.path, file]));
  const folders = listParentFolders(missing.keys());
  const isPristine = makePristineCheck(dir);
  const changed: string[] = [];
  const added: string[] = [];
  const queue = [{ folder: "", rules: noRules(), ignored: false }];
  for (const { folder, rules: outer, ignored } of queue) {
    const rules = withSnapshotRules(outer, folder, snapshot, missing.get(`${folder}.gitignore`));
    for (const entry of listFolder(resolve(dir, folder))) {
      if (entry.name === ".git") continue;
      const path = folder + entry.name;
      const file = missing.get(path);
      if (entry.isDirectory()) {
        const skip = ignored || entry.name === "node_modules" || rules.ignores(`${path}/`);
        if (!skip || folders.has(`${path}/`)) queue.push({ folder: `${path}/`, rules, ignored: skip });
      } else if (file) {
        missing.delete(path);
        if (!isSame(file, `${dir}/${path}`, isPristine)) changed.push(path);
      } else if (!ignored && (entry.isFile() || entry.isSymbolicLink())) added.push(path);
    }
  }
  return { changed: changed.sort(compareText), added: added.sort(compareText), removed: [...missing.keys()] };
}

function isSame(file: SnapshotFile, path: string, isPristine: (stats: Stats) => boolean): boolean {
  try {
    const stats = lstatSync(path);
    if (file.link !== undefined) return stats.isSymbolicLink() && readlinkSync(path) === file.link;
    if (!stats.isFile() || stats.size !== file.size || ((stats.mode & 0o100) !== 0) !== file.executable) return false;
    return isPristine(stats) || hashOf(readFileSync(path)) === file.hash;
  } catch {
    return false;
  }
}

function listFolder(dir: string): Dirent[] {
  try {
    return lstatSync(dir).isDirectory() ? readdirSync(dir, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

function withSnapshotRules(rules: Ignore, folder: string, snapshot: Snapshot, file?: SnapshotFile): Ignore {
  try {
    return file?.text ? withRules(rules, folder, readContent(snapshot, file)) : rules;
  } catch {
    // The fixture changed during the attempt, which is no reason to lose the attempt.
    return rules;
  }
}
