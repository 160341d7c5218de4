import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";

/** The time, in seconds, of every file in a workspace and of its commit. */
export const FILE_TIME = Date.UTC(2025, 0, 1) / 1000;

/** The last file that a copy touches, so its ctime tells when the copy ended. */
export const STAMP_FILE = ".git/config";

/**
 * Tells, without reading a file, that it is unchanged since the workspace was copied.
 * An mtime can be forged; a ctime cannot.
 */
export function makePristineCheck(dir: string): (stats: Stats) => boolean {
  try {
    const stamp = lstatSync(join(dir, STAMP_FILE));
    const intact = lstatSync(join(dir, ".git")).isDirectory() && stamp.mtimeMs === FILE_TIME * 1000;
    return (stats) => intact && stats.mtimeMs === stamp.mtimeMs && stats.ctimeMs < stamp.ctimeMs;
  } catch {
    return () => false;
  }
}
