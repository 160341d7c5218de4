import { existsSync, statSync } from "node:fs";

/** Follows links. A path that cannot be reached is no folder. */
export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
