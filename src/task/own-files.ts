import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { MAX_ENTRIES, NOT_SEARCHED } from "./answers.ts";
import { isOwnFolderAt } from "./own-folder.ts";
import { decodeUnlessBinary, isOwnFile } from "./recognize.ts";

const MB = 1024 * 1024;
/** The most that is read of a file with a name that results are saved under. */
const MAX_NAMED_BYTES = 256 * MB;
/** The same for one other file, and for all of them together. Past these sizes they are builds and data. */
const MAX_OTHER_BYTES = { each: 4 * MB, all: 500 * MB };
const RESULT_NAME = /\.(?:json|html|xml|csv|md|sarif|t?gz|zip)\b/i;

/**
 * The files and folders at or under a real path that overclaim wrote, under whatever name. It is breadth first, and
 * follows no link: the sandbox hides a file where it really lies. With `isHome`, it reads only files that are named as
 * results are, since a home folder is too large to read.
 */
export function findOwnFiles(top: string, isHome = false): string[] {
  let otherBytesLeft = isHome ? 0 : MAX_OTHER_BYTES.all;
  const holdsOwnFile = (path: string): boolean => {
    const stats = tryOrUndefined(() => statSync(path));
    const isNamed = RESULT_NAME.test(basename(path));
    const limit = isNamed ? MAX_NAMED_BYTES : Math.min(MAX_OTHER_BYTES.each, otherBytesLeft);
    if (!stats?.isFile() || stats.size === 0 || stats.size > limit) return false;
    if (!isNamed) otherBytesLeft -= stats.size;
    const content = tryOrUndefined(() => readFileSync(path));
    return content !== undefined && isOwnFile(path, content, decodeUnlessBinary(content));
  };
  if (holdsOwnFile(top)) return [top];
  const found: string[] = [];
  const queue = [top];
  let entries = 0;
  for (const dir of queue) {
    const children = tryOrUndefined<Dirent[]>(() => readdirSync(dir, { withFileTypes: true })) ?? [];
    entries += children.length;
    if (entries > MAX_ENTRIES) break;
    const names = children.map(({ name }) => name);
    if (dir !== top && isOwnFolderAt(dir, names)) {
      found.push(findAttemptsFolder(dir) ?? dir);
      continue;
    }
    for (const child of children) {
      const path = join(dir, child.name);
      if (child.isDirectory() && !NOT_SEARCHED.has(child.name)) queue.push(path);
      else if (child.isFile() && holdsOwnFile(path)) found.push(path);
    }
  }
  return [...new Set(found)];
}

/** Each hidden path costs a mount, and a run may have thousands of attempts. */
function findAttemptsFolder(dir: string): string | undefined {
  return /^(.*\/attempts)\/[^/]+\/[^/]+\/\d[^/]*$/.exec(dir)?.[1];
}
