import { lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText } from "../../input/text.ts";

const MAX_BYTES = 1_000_000;

/** A folder, and the files in it that belong to the project. */
export interface Tree {
  folder: string;
  files: string[];
}

/** A file's text. It is empty for a file that is missing or very large, and for a link, which may lead anywhere. */
export function readTreeFile(folder: string, file: string): string {
  try {
    const stats = lstatSync(join(folder, file));
    return stats.isFile() && stats.size < MAX_BYTES ? decodeText(readFileSync(join(folder, file))) : "";
  } catch {
    return "";
  }
}

/** The folders that hold a path of the tree, nearest first, ending with ".". */
export function listFoldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? ["."] : [folder, ...listFoldersAbove(folder)];
}
