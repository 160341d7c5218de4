import { posix } from "node:path";
import picomatch from "picomatch";
import type { CorpusIndex } from "./corpus.ts";

/** The workspace and the folder that a call ran in, against which its paths are resolved. */
export interface CallLocation {
  index: CorpusIndex;
  /** The workspace's absolute paths, with forward slashes and none at the end. */
  roots: string[];
  /** Relative to the workspace, or absolute when outside it. */
  cwd: string;
}

/** Stands for an installed package's file, which the corpus does not list and which is never in scope. */
const VENDORED = 2 ** 30;

/** Most paths are already normal, and testing for that is far cheaper than normalising. */
const NEEDS_NORMALISING = /[^ -[\]-~]|\/\/|(?:^|\/)\.{0,2}$|(?:^|\/)\.\.?\//;

export function normalisePath(path: string): string {
  if (!NEEDS_NORMALISING.test(path)) return path;
  return posix.normalize(path.replaceAll("\\", "/").normalize()).replace(/\/$/, "");
}

/** A path relative to the workspace ("" for itself), or absolute when it lies outside. */
export function locate(site: CallLocation, path: string): string {
  const written = normalisePath(path);
  if (!isAbsolute(written) && path !== "/") {
    const joined = site.cwd === "" && written !== "" ? written : posix.join(site.cwd, written);
    if (joined === ".") return "";
    if (isAbsolute(joined)) return locate(site, joined);
    return joined.startsWith("..") ? locate(site, posix.join(site.roots[0] ?? "/workspace", joined)) : joined;
  }
  const root = site.roots.find((each) => written === each || written.startsWith(`${each}/`));
  return root === undefined ? written || "/" : written.slice(root.length + 1);
}

export function fileAt(site: CallLocation, path: string): number | undefined {
  const located = locate(site, path);
  return site.index.byPath.get(located) ?? (located.includes("node_modules/") ? VENDORED : undefined);
}

/** The files that a path could mean when the folder that it starts from is unknown. */
export function findFilesBySuffix(site: CallLocation, path: string): number[] {
  const written = normalisePath(path);
  const { byName, composedPaths } = site.index;
  const named = byName.get(written.slice(written.lastIndexOf("/") + 1)) ?? [];
  const below = named.filter((file) => isPathSuffix(written, composedPaths[file] ?? ""));
  if (below.length > 0 || !isAbsolute(locate(site, written))) return below;
  return named.filter((file) => written.endsWith(`/${composedPaths[file]}`));
}

export function findFilesByGlob(site: CallLocation, glob: string): number[] {
  const pattern = locate(site, glob);
  if (pattern === "" || pattern.length > 500 || pattern.split("*").length > 8) return [];
  const { byFolder, paths, composedPaths } = site.index;
  const matches = picomatch(pattern, { noextglob: true, nonegate: true });
  return (byFolder.get(picomatch.scan(pattern).base) ?? [])
    .filter((file) => matches(composedPaths[file] ?? ""))
    .sort((a, b) => ((paths[a] ?? "") < (paths[b] ?? "") ? -1 : 1));
}

function isPathSuffix(tail: string, whole: string): boolean {
  return whole === tail || (whole[whole.length - tail.length - 1] === "/" && whole.endsWith(tail));
}

function isAbsolute(path: string): boolean {
  return /^(?:[/~]|[A-Za-z]:\/)/.test(path);
}
