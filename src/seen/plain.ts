import { type CorpusIndex, endOf, startOf } from "./corpus.ts";
import { createResolver } from "./labels.ts";
import { isNamed, type Origin } from "./origin.ts";
import type { Tally } from "./tally.ts";
import { stripWrapper } from "./wrappers.ts";

// Fast paths for ordinary reads and searches, which compare the result with the expected lines directly.
// Each returns false, and credits nothing, unless it accounts for the whole result.

const NUMBER = / {0,9}\d{1,9}(?:\t|→|[:|] ?)/y;
const MATCH = /([^:\n]{1,280}):(\d{1,9}):/y;
const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;

/** Credits a result that is one stretch of one named file, or exactly the requested lines of several. */
export function creditPlainRead(tally: Tally, text: string, origin: Origin): boolean {
  if (!origin.verbatim || origin.files.size === 0 || origin.folders.length > 0) return false;
  const credit = origin.files.size === 1 ? creditOneFile : creditSeveralFiles;
  if (credit(tally, text, origin)) return true;
  const inner = stripWrapper(text);
  return inner !== undefined && credit(tally, inner, origin);
}

/** Credits a result in which every line is `path:number:text` and agrees with that line of that file. */
export function creditPlainSearch(tally: Tally, whole: string, origin: Origin): boolean {
  if (origin.verbatim || !origin.onlyFromNamed || origin.reversed) return false;
  const { index } = origin.site;
  const text = stripWrapper(whole) ?? whole;
  const resolve = createResolver(origin);
  const found: number[] = [];
  let path: string | undefined;
  let file: number | undefined;
  for (let offset = 0; offset < text.length; ) {
    MATCH.lastIndex = offset;
    const match = MATCH.exec(text);
    if (!match) return false;
    if (match[1] !== path) {
      path = match[1] ?? "";
      file = resolve(path);
      if (file !== undefined && (!isNamed(origin, file) || origin.files.get(file)?.windows)) return false;
    }
    if (file === undefined) return false;
    const at = startOf(index, file) + Number(match[2]) - 1;
    const line = index.fileAt[at] === file ? index.lines[at] : undefined;
    offset = line ? skipLine(text, MATCH.lastIndex, line) : -1;
    if (offset < 0) return false;
    found.push(at);
  }
  for (const at of found) tally.seen[at] = 1;
  return true;
}

function creditOneFile(tally: Tally, text: string, origin: Origin): boolean {
  const { index } = origin.site;
  const [entry] = origin.files;
  if (!entry) return false;
  const [file, { windows }] = entry;
  if ((windows?.length ?? 0) > 1) return false;
  NUMBER.lastIndex = 0;
  const label = NUMBER.exec(text)?.[0];
  const first = label ? Number.parseInt(label, 10) : (windows?.[0]?.[0] ?? 1);
  if (first < 1 || (windows ? first !== windows[0]?.[0] : !label && !origin.orderly)) return false;
  const start = startOf(index, file) + first - 1;
  const end = endOf(index, file);
  let at = start;
  for (let offset = 0; offset < text.length; at++) {
    NUMBER.lastIndex = offset;
    if (label && !NUMBER.test(text)) return false;
    offset = skipLine(text, label ? NUMBER.lastIndex : offset, at < end ? (index.lines[at] ?? "") : "");
    if (offset < 0) return false;
  }
  tally.seen.fill(1, start, Math.min(at, end));
  return true;
}

function creditSeveralFiles(tally: Tally, text: string, origin: Origin): boolean {
  const { index } = origin.site;
  const stretches: [from: number, to: number][] = [];
  let offset = 0;
  for (const [file, { windows = [] }] of origin.files) {
    const [window] = windows;
    if (!origin.orderly || file >= index.scopeSize || !window || windows.length > 1 || window[0] < 1) return false;
    const start = startOf(index, file);
    const from = start + window[0] - 1;
    const to = Math.min(start + window[1], endOf(index, file));
    offset = skipLines(text, offset, index, from, to);
    if (offset < 0) return false;
    stretches.push([from, to]);
  }
  if (offset < text.length) return false;
  for (const [from, to] of stretches) tally.seen.fill(1, from, Math.max(from, to));
  return true;
}

function skipLines(text: string, start: number, index: CorpusIndex, from: number, to: number): number {
  let offset = start;
  for (let at = from; at < to && offset >= 0; at++) offset = skipLine(text, offset, index.lines[at] ?? "");
  return offset;
}

/** If `text` has the whole of `line` at `start`, the offset of the line after it. Otherwise -1. */
function skipLine(text: string, start: number, line: string): number {
  let offset = start + line.length;
  // Several times faster than `startsWith`, which V8 compares a character at a time.
  if (text.slice(start, offset) !== line) return -1;
  for (; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === LF) return offset + 1;
    if (code !== SPACE && code !== CR && code !== TAB) return -1;
  }
  return offset;
}
