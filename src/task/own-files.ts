import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { MAX_ENTRIES, NOT_SEARCHED } from "./answers.ts";
import { isOwnFolderAt } from "./own-folder.ts";
import { decodeUnlessBinary, isOwnFile } from "./recognize.ts";

/** Past this size, a file is read only if its name is one that results are saved under. Others are builds and data. */
const MAX_UNNAMED_BYTES = 4 * 1024 * 1024;
const MAX_BYTES = 256 * 1024 * 1024;
const RESULT_NAME = /\.(?:json|html|xml|csv|md|sarif|t?gz|zip)\b/i;

/**
 * The files and folders at or under a real path that overclaim wrote, under whatever name. It is breadth first, and
 * follows no link: the sandbox hides a file where it really lies.
 */
export function findOwnFiles(top: string): string[] {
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

function holdsOwnFile(path: string): boolean {
  const stats = tryOrUndefined(() => statSync(path));
  if (!stats?.isFile() || stats.size > (RESULT_NAME.test(path) ? MAX_BYTES : MAX_UNNAMED_BYTES)) return false;
  const content = tryOrUndefined(() => readFileSync(path));
  return content !== undefined && isOwnFile(path, content, decodeUnlessBinary(content));
}
