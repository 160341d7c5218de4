import { posix } from "node:path";
import type { PathResolver } from "../paths.ts";

/** A code such as `CB-153` or `0042_users`, which no one would write as an ordinary word. */
export const CODE_STEM = /^(?=.*\p{L})(?:.*\p{L}[-_]\d|.*\d{3})/u;
/** The code at the start of a longer name: `ADR-004` in `ADR-004-message-content.md`. */
const LEADING_CODE = /^\p{L}+[-_]?\d+(?=[-_ .](?!\d))/u;

/** By the list of a workspace's files, which all attempts on one variant share. */
const indexCache = new WeakMap<string[], Map<string, string[]>>();

/** The one file whose name, without its extension, is this stem, or else starts with it as a code. */
export function findByStem(stem: string, paths: PathResolver): string | undefined {
  const all = paths.expand(".");
  const index = indexCache.get(all) ?? indexStems(all);
  indexCache.set(all, index);
  const key = stem.toLowerCase();
  const files = index.get(key) ?? index.get(`${key}*`);
  return files?.length === 1 ? files[0] : undefined;
}

function indexStems(files: string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const file of files) {
    const { dir, name } = posix.parse(file.toLowerCase());
    const code = LEADING_CODE.exec(name)?.[0];
    for (const key of new Set([name, posix.join(dir, name), ...(code ? [`${code}*`] : [])])) {
      const known = index.get(key);
      if (known) known.push(file);
      else index.set(key, [file]);
    }
  }
  return index;
}
