import { posix } from "node:path";
import { findSameText } from "./corpus.ts";
import { undoGitQuoting } from "./escapes.ts";
import { isNamed, type Origin } from "./origin.ts";
import { getPathHint } from "./path-hint.ts";
import { fileAt, findFilesBySuffix } from "./paths.ts";

/** A line of output without its labels: the path and the line number that a tool printed before it. */
export interface Labelled {
  text: string;
  file?: number;
  number?: number;
  /** The positions in the corpus that have this text. */
  sameText?: number[];
}

export interface Resolve {
  (path: string): number | undefined;
  /** Matches any text of which a part could be resolved. */
  hint: RegExp;
}

export const LINE_NUMBER = /^[ >]{0,12}(?:L|[Ll]ine |\[)?(\d{1,9})(?:\t|→| {0,4}[|│]|[:=-]|[.)\]]?(?: |$))/;
const BLAME = /^\^?[\da-f]{7,40} (?:[^()]{0,200}\([^\n]{0,150}? )? {0,8}(\d+)\)(?: |$)/;
const PHRASE = /[\p{L}\d./_](?:[^:<>=|"'#*]*[\p{L}\p{M}\d])?/gu;
const LABEL_END = /[-:\0]/g;
const MAX_LABEL_LENGTH = 300;
const SLASH = 47;
const BACKSLASH = 92;

/** Returns a cached lookup from a path, as the call printed it, to a file. */
export function createResolver(origin: Origin): Resolve {
  const { site } = origin;
  const known = new Map<string, number | undefined>();
  const resolve = (path: string): number | undefined => {
    const own = site.cwd === "" ? site.index.byPath.get(path) : undefined;
    if (own !== undefined && (origin.folders.length === 0 || isNamed(origin, own))) return own;
    if (!site.index.byName.has(baseName(path)) && !isVendored(path)) return undefined;
    if (!known.has(path)) known.set(path, resolvePrintedPath(origin, path));
    return known.get(path);
  };
  return Object.assign(resolve, { hint: getPathHint(site.index) });
}

function resolvePrintedPath(origin: Origin, path: string): number | undefined {
  const { site } = origin;
  let exact: number | undefined;
  for (const cwd of new Set([site.cwd, ...origin.folders.slice(0, 8), ""])) {
    const file = fileAt(cwd === site.cwd ? site : { ...site, cwd }, path);
    if (file !== undefined && isNamed(origin, file)) return file;
    exact ??= file;
  }
  if (exact !== undefined) return exact;
  const like = findFilesBySuffix(site, path.includes("\\") ? posix.normalize(path) : path);
  const named = like.filter((file) => isNamed(origin, file));
  return named.length === 1 ? named[0] : like.length === 1 ? like[0] : undefined;
}

function baseName(path: string): string {
  let start = path.length;
  let isAscii = true;
  for (; start > 0; start--) {
    const code = path.charCodeAt(start - 1);
    if (code === SLASH || code === BACKSLASH) break;
    isAscii &&= code < 128;
  }
  return isAscii ? path.slice(start) : path.slice(start).normalize();
}

function isVendored(path: string): boolean {
  return path.includes("node_modules/") && /^\S*node_modules\/\S*\.\w+$/.test(path);
}

/**
 * Strips one path or line number. A line may have several, as when saved `grep -n` output is read with line numbers.
 */
export function stripLabel(line: Labelled, resolve: Resolve): Labelled | undefined {
  const { text } = line;
  const numbered = LINE_NUMBER.exec(text) ?? BLAME.exec(text);
  const head = text.slice(0, MAX_LABEL_LENGTH);
  if ((!numbered || numbered[0].endsWith("-")) && resolve.hint.test(head)) {
    const start = /^(?:HEAD|[\da-f]{7,40}):/.exec(head)?.[0].length ?? 0;
    const ends: number[] = [];
    LABEL_END.lastIndex = 0;
    while (ends.length < 16 && LABEL_END.test(head)) ends.push(LABEL_END.lastIndex - 1);
    // The longest first: "a-1-b.js:" is not line 1 of "a".
    for (const end of ends.reverse()) {
      const file = end > start ? resolve(undoGitQuoting(head.slice(start, end))) : undefined;
      if (file !== undefined) return { text: text.slice(end + 1), file };
    }
  }
  if (!numbered) return undefined;
  const isColumn = line.file !== undefined && line.number !== undefined;
  return {
    text: text.slice(numbered[0].length),
    file: line.file,
    number: isColumn ? line.number : Number(numbered[1]),
  };
}

/** Strips a prefix of unknown form, such as a script's own: the shortest one that leaves a line of the corpus. */
export function stripUnknownPrefix(line: Labelled, origin: Origin, resolve: Resolve): Labelled | undefined {
  const breaks = /^[+<>-]|[\s:|>\])→│]+?(?=[^\s])|[:|>\])→│]/g;
  const head = line.text.slice(0, MAX_LABEL_LENGTH);
  for (let tries = 0; tries < 16 && breaks.test(head); tries++) {
    const text = line.text.slice(breaks.lastIndex);
    const sameText = findSameText(origin.site.index, text);
    if (!sameText) continue;
    const prefix = head.slice(0, breaks.lastIndex);
    const named = findPath(prefix, resolve);
    const digits = (named?.rest ?? prefix).match(/\d+/g)?.at(-1);
    return { text, sameText, file: named?.file ?? line.file, number: digits ? Number(digits) : line.number };
  }
  return undefined;
}

/** The file that a line such as `==> a.js <==` or `File: a.js` announces. */
export function parseHeader(text: string, resolve: Resolve): number | undefined {
  if (text.length > MAX_LABEL_LENGTH) return undefined;
  const named = findPath(text.replace(/<\/?\w+>/g, " "), resolve);
  return named && (named.rest.match(/[A-Za-z]+/g)?.length ?? 0) <= 3 ? named.file : undefined;
}

function findPath(text: string, resolve: Resolve): { file: number; rest: string } | undefined {
  if (!resolve.hint.test(text)) return undefined;
  const first = (paths: string[]) => {
    for (const path of paths) {
      const file = resolve(path);
      if (file !== undefined) return { file, rest: text.replace(path, "") };
    }
    return undefined;
  };
  for (const phrase of text.match(PHRASE) ?? []) {
    const bare = phrase.replace(/ (?:\d+|\(.*)$/, "");
    const found = first(bare === phrase ? [phrase] : [phrase, bare]);
    if (found) return found;
  }
  return first(text.match(/[^\s:<>=|"'`#*,()[\]]+/g) ?? []);
}
