import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText } from "../../input/text.ts";
import { isWithin } from "../../sandbox/paths.ts";

const MAX_BYTES = 1_000_000;

/** A folder, and the files in it that belong to the project. */
export interface Tree {
  folder: string;
  files: string[];
}

/** Whether a path names a plain file that really lies in `folder`. A link, or a linked folder, may lead anywhere. */
export function isTreeFile(folder: string, file: string): boolean {
  try {
    const path = join(folder, file);
    return lstatSync(path).isFile() && isWithin(realpathSync.native(path), realpathSync.native(folder));
  } catch {
    return false;
  }
}

/** A file's text. It is empty for a file that is missing, very large, a link or outside `folder`. */
export function readTreeFile(folder: string, file: string): string {
  try {
    const path = join(folder, file);
    return isTreeFile(folder, file) && statSync(path).size < MAX_BYTES ? decodeText(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

/** The folders that hold a path of the tree, nearest first, ending with ".". */
export function listFoldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? ["."] : [folder, ...listFoldersAbove(folder)];
}
