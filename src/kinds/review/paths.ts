import { posix } from "node:path";
import type { Corpus } from "../../seen/types.ts";
import { pathsMatching } from "../../task/scope.ts";

/** Turns paths, as an agent writes them, into paths of the workspace. */
export interface PathResolver {
  /** The files that a name may mean. More than one is an ambiguity. */
  files(given: string): string[];
  /** What an entry of a list names: one file, or all of a folder or glob. */
  expand(given: string): string[];
}

export const MAX_PATH = 1000;
/** These bound the time: each glob is tried on every path, and one with many wildcards backtracks. */
const MAX_GLOBS = 1000;
const MAX_WILDCARDS = 5;
const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

/** Cached, since all attempts on one variant of a task share a corpus. */
const indexCache = new WeakMap<Corpus, ReturnType<typeof indexCorpus>>();

export function createPathResolver(corpus: Corpus, roots: string[]): PathResolver {
  const index = indexCache.get(corpus) ?? indexCorpus(corpus);
  indexCache.set(corpus, index);
  const { known, byComposed, all, bySuffix, byFolder, folderBySuffix } = index;
  const prefixes = roots.map((root) => posix.join(toPosix(root), "/")).sort((a, b) => b.length - a.length);
  let globs = 0;

  function relative(given: string): string {
    if (known.has(given)) return given;
    const path = posix.normalize(toPosix(given));
    const root = prefixes.find((prefix) => `${path}/`.startsWith(prefix));
    return (root ? path.slice(root.length) || "." : path).replace(/(?<=.)\/$/, "");
  }

  function files(given: string): string[] {
    if (given.length > MAX_PATH) return [];
    const path = relative(given);
    const own = known.has(path) ? [path] : byComposed.get(path);
    if (own) return own;
    const inner = path.replace(/^(?:\/|[ab]\/(?=.*\/))/, "");
    if (byComposed.has(inner)) return byComposed.get(inner) ?? [];
    // A report made on another machine has a root that is unknown here, so the longest known suffix is taken.
    if (ABSOLUTE.test(path)) {
      const suffixes = pathSuffixes(path).filter(
        (suffix) => byComposed.has(suffix) && (roots.length === 0 || suffix.includes("/")),
      );
      return byComposed.get(suffixes[0] ?? "") ?? [];
    }
    return byFolder.has(path) ? [] : (bySuffix.get(path.toLowerCase()) ?? []);
  }

  function expand(given: string): string[] {
    if (given.length > MAX_PATH || given.trim() === "") return [];
    const named = /[/\\]$/.test(given) ? [] : files(given);
    if (named.length > 0) return named.length === 1 ? named : [];
    const path = relative(given).replace(/^\//, "");
    if (path === ".") return all;
    const folders = byFolder.has(path) ? [path] : (folderBySuffix.get(path) ?? []);
    if (folders.length === 1) return byFolder.get(folders[0] ?? "") ?? [];
    if (!isSafeGlob(path) || ++globs > MAX_GLOBS) return [];
    const matched = pathsMatching(all, path);
    return matched.length > 0 || path.includes("/") ? matched : pathsMatching(all, `**/${path}`);
  }

  return { files, expand };
}

/** The text with every path blanked, so that a file's name cannot supply a keyword. */
export function withoutPaths(text: string, paths: PathResolver, own: string[]): string {
  // A name with spaces or brackets would be split by the pattern below, so it is blanked first.
  const unusual = own.filter((path) => /[./]/.test(path) && /[^\w./-]/.test(path));
  const rest = unusual.reduce((left, path) => left.replaceAll(path, "\0").replaceAll(posix.basename(path), "\0"), text);
  return rest.replace(/[\p{L}\p{M}\p{N}_@./\\-]{1,1000}/gu, (token) => {
    const name = token.replace(/\.{1,3}$/, "");
    if (!/[./\\]/.test(name)) return own.includes(name) ? "\0" : token;
    const isPath = paths.files(name).length > 0 || (/[/\\]/.test(name) && paths.expand(name).length > 0);
    return isPath ? "\0" : token;
  });
}

function indexCorpus(corpus: Corpus) {
  const known = new Set([...corpus.scope.map(({ path }) => path), ...corpus.others]);
  const all = [...known];
  const bySuffix = indexBy(all, (path) => pathSuffixes(path.normalize().toLowerCase()));
  const byComposed = indexBy(all, (path) => [path.normalize()]);
  const byFolder = indexBy(all, (path) => parentFolders(path.normalize()));
  return { known, byComposed, all, bySuffix, byFolder, folderBySuffix: indexBy([...byFolder.keys()], pathSuffixes) };
}

function isSafeGlob(path: string): boolean {
  const wildcards = path.match(/\*+|\{/g)?.length ?? 0;
  return (
    /[*?{[]/.test(path) && path.length <= 200 && wildcards <= MAX_WILDCARDS && !/[+*@!?]\(|\)[+*?]|\.\.|\|/.test(path)
  );
}

function toPosix(path: string): string {
  return path
    .trim()
    .normalize()
    .replace(/^file:\/\//, "")
    .replaceAll("\\", "/")
    .replace(/^\/?[a-z]:\//i, (drive) => drive.slice(-3).toUpperCase());
}

/** `a/b/c`, `b/c`, `c`. */
function pathSuffixes(path: string): string[] {
  return [path, ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(index + 1))];
}

function parentFolders(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function indexBy(items: string[], keysOf: (item: string) => string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const list = index.get(key);
      if (list) list.push(item);
      else index.set(key, [item]);
    }
  }
  return index;
}
