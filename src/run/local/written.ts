import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WRITTEN } from "../../store/attempts.ts";
import { escapeHiddenNames } from "../../store/transport.ts";
import type { Changes } from "../../task/changes.ts";

const MAX_FILES = 2000;
const MAX_BYTES = 64 * 1024 * 1024;
const LIKELY_REPORT = /\.(json|md|txt)$/i;

/** Copies the files that an agent wrote into its attempt, secrets masked, and returns the paths of those that fit. */
export function keepWritten(
  changes: Changes,
  workspace: string,
  dir: string,
  mask: (text: string) => string,
): string[] {
  const depth = (path: string): number => (LIKELY_REPORT.test(path) ? 0 : 1000) + path.split("/").length;
  // A report must not be crowded out by a build's output.
  const paths = [...changes.changed, ...changes.added].sort((a, b) => depth(a) - depth(b));
  const kept: string[] = [];
  let room = MAX_BYTES;
  for (const path of paths) {
    if (kept.length === MAX_FILES) break;
    const content = regularFile(join(workspace, path), room);
    if (!content) continue;
    const text = content.toString();
    const masked = mask(text);
    const target = join(dir, WRITTEN, escapeHiddenNames(path));
    if (Buffer.byteLength(target) > 1000 || target.split("/").some((name) => Buffer.byteLength(name) > 255)) continue;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, masked === text ? content : masked);
    room -= content.length;
    kept.push(path);
  }
  return kept;
}

/** A link is not followed: it could lead to a file that the agent was not allowed to read. */
function regularFile(path: string, room: number): Buffer | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= room ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
