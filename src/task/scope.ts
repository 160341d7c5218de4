import { posix } from "node:path";
import picomatch from "picomatch";
import { listParentFolders } from "./ignore.ts";
import type { Snapshot } from "./snapshot.ts";

const LOCK_FILE =
  /(?:\.lockb?|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl)|(?:^|\/)(?:npm-shrinkwrap\.json|go(?:\.work)?\.sum|Package\.resolved))$/;

/** The in-scope paths of a snapshot. Empty and binary files and links are never in scope. */
export function resolveSnapshotScope(snapshot: Snapshot, patterns: string[] = []): string[] {
  return resolveScope(textPaths(snapshot), patterns);
}

export function textPaths(snapshot: Snapshot): string[] {
  return snapshot.files.filter((file) => file.text).map((file) => file.path);
}

/** The paths that a pattern names and no `!` pattern does. With only `!` patterns or none, all but lock files. */
export function resolveScope(paths: string[], patterns: string[] = []): string[] {
  const isNegation = (pattern: string): boolean => pattern.startsWith("!") && !paths.includes(pattern);
  const wanted = patterns.filter((pattern) => !isNegation(pattern));
  const included = new Set(wanted.flatMap((pattern) => pathsMatching(paths, pattern)));
  const excluded = new Set(patterns.filter(isNegation).flatMap((pattern) => pathsMatching(paths, pattern.slice(1))));
  return paths.filter(
    (path) => (wanted.length > 0 ? included.has(path) : !LOCK_FILE.test(path)) && !excluded.has(path),
  );
}

/**
 * The paths that a file name, folder or glob matches.
 * An existing name is taken literally, as `[id]` in `app/[id]/**`.
 */
export function pathsMatching(paths: string[], given: string): string[] {
  if (/^[ -~]*$/.test(given)) return matchPaths(paths, given);
  // An accent may be one character or two, and names are compared in the composed form.
  const composed = paths.map((path) => path.normalize());
  const matched = new Set(matchPaths(composed, given.normalize()));
  return paths.filter((path) => matched.has(path.normalize()));
}

function matchPaths(paths: string[], given: string): string[] {
  const pattern = cleanPath(given).replace(/^\/+/, "");
  if (paths.includes(pattern)) return [pattern];
  const steps = pattern.split("/").filter((step) => step !== "" && step !== ".");
  let folder = "";
  let inside = paths;
  for (let step = steps[0]; step !== undefined; step = steps[0]) {
    const deeper = inside.filter((path) => path.startsWith(`${step}/`, folder.length));
    if (deeper.length === 0) break;
    [folder, inside] = [`${folder}${steps.shift()}/`, deeper];
  }
  if (steps.length === 0) return inside;
  const matches = picomatch(steps.join("/"), { dot: true, nonegate: true });
  const files = pattern.endsWith("/") ? [] : inside.filter((path) => matches(path.slice(folder.length)));
  if (files.length > 0) return files;
  return inside.filter((path) =>
    [...listParentFolders([path.slice(folder.length)])].some((one) => matches(one.slice(0, -1))),
  );
}

/** A path as people type it, with backslashes or `./`, in the form that snapshots use. */
export function cleanPath(path: string): string {
  return posix.normalize(path.trim().replaceAll("\\", "/"));
}
