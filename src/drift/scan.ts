import { InputError } from "../input/error.ts";
import { CUT_SHORT } from "./bytes.ts";

const MAX_VALUE_BYTES = 256 * 1024 * 1024;
const MAX_DEPTH = 500;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** A place in a stream of JSON. Only the value being read is ever held, so a file may be of any size. */
export interface Cursor {
  chunks: Iterator<Buffer, void>;
  chunk: Buffer;
  at: number;
  /** Bytes in the chunks before this one. */
  passed: number;
}

/** How far the search for a value's end has come. It carries over from chunk to chunk. */
interface Search {
  depth: number;
  inString: boolean;
  /** Bytes to skip at the start of the next chunk, after a backslash at the end of this one. */
  skip: number;
  /** Where Python's bare NaN and Infinity start, as offsets in the stream. */
  bare: number[];
}

export function cursorOver(chunks: Iterator<Buffer, void>): Cursor {
  return { chunks, chunk: Buffer.alloc(0), at: 0, passed: 0 };
}

/** The next character that is not white space, or "" at the end. */
export function peek(cursor: Cursor): string {
  do {
    for (; cursor.at < cursor.chunk.length; cursor.at++) {
      const byte = cursor.chunk[cursor.at] as number;
      if (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09) return String.fromCharCode(byte);
    }
  } while (advance(cursor));
  return "";
}

/** Calls `visit` at each member of an object. It must read the member's value. */
export function eachMember(cursor: Cursor, visit: (key: string) => void): void {
  eachBetween(cursor, "{", "}", () => {
    if (peek(cursor) !== '"') throw unexpected(cursor);
    const key = readValue(cursor) as string;
    take(cursor, ":");
    visit(key);
  });
}

export function eachItem(cursor: Cursor, visit: (item: unknown) => void): void {
  eachBetween(cursor, "[", "]", () => visit(readValue(cursor)));
}

/** Finds where the next value ends, and leaves the parsing to JSON.parse. */
export function readValue(cursor: Cursor): unknown {
  if (peek(cursor) === "") throw unexpected(cursor);
  const start = cursor.passed + cursor.at;
  const search: Search = { depth: 0, inString: false, skip: 0, bare: [] };
  const parts: Buffer[] = [];
  for (;;) {
    const end = findEnd(cursor, search);
    parts.push(cursor.chunk.subarray(cursor.at, end < 0 ? undefined : end));
    if (end >= 0) {
      cursor.at = end;
      break;
    }
    if (!advance(cursor)) throw new InputError(CUT_SHORT);
    if (cursor.passed - start > MAX_VALUE_BYTES) {
      throw new InputError(`holds a single value of over 256 MB, at byte ${start}. Remove its audio or raw data.`);
    }
  }
  const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  try {
    return JSON.parse(toStrictJson(bytes, search.bare, start));
  } catch {
    // The parser's own message quotes the text, which can hold an API key.
    throw new InputError(`is not valid JSON in the value that starts at byte ${start}. Copy it again.`);
  }
}

export function expectEnd(cursor: Cursor): void {
  if (peek(cursor) === "") return;
  throw new InputError("goes on after its first JSON value, as JSON Lines do. Give a tau2-bench results file.");
}

/** The offset in this chunk at which the value ends, or -1 if it goes on into the next. */
function findEnd({ chunk, at, passed }: Cursor, search: Search): number {
  const length = chunk.length;
  let { depth, inString } = search;
  let i = at + search.skip;
  while (i < length) {
    if (inString) {
      while (i < length) {
        const byte = chunk[i++];
        if (byte === BACKSLASH) i++;
        else if (byte === QUOTE) {
          if (depth === 0) return i;
          inString = false;
          break;
        }
      }
      continue;
    }
    const byte = chunk[i++];
    // Much of a file is indentation.
    if (byte === 0x20) continue;
    if (byte === QUOTE) inString = true;
    else if (byte === 0x7b || byte === 0x5b) {
      if (++depth > MAX_DEPTH) throw new InputError(`nests deeper than ${MAX_DEPTH} levels. Give a results file.`);
    } else if (byte === 0x7d || byte === 0x5d) {
      if (depth === 0) return i - 1;
      if (--depth === 0) return i;
    } else if (byte === 0x2c && depth === 0) return i - 1;
    else if (byte === 0x4e || byte === 0x49) search.bare.push(passed + i - 1);
  }
  Object.assign(search, { depth, inString, skip: i - length });
  return -1;
}

/** Replaces Python's bare NaN and Infinity, which JSON.parse refuses. */
function toStrictJson(bytes: Buffer, bare: number[], start: number): string {
  let text = "";
  let from = 0;
  for (const offset of bare) {
    const at = offset - start;
    const word = /^(?:NaN|Infinity)/.exec(bytes.toString("latin1", at, at + 8))?.[0];
    if (word === undefined || at < from) continue;
    text += bytes.toString("utf8", from, at) + (word === "NaN" ? "null" : "1e999");
    from = at + word.length;
  }
  return text + bytes.toString("utf8", from);
}

function eachBetween(cursor: Cursor, open: string, close: string, visit: () => void): void {
  take(cursor, open);
  for (let first = true; peek(cursor) !== close; first = false) {
    if (!first) take(cursor, ",");
    visit();
  }
  cursor.at++;
}

function take(cursor: Cursor, character: string): void {
  if (peek(cursor) !== character) throw unexpected(cursor);
  cursor.at++;
}

function unexpected(cursor: Cursor): InputError {
  if (peek(cursor) === "") return new InputError(CUT_SHORT);
  return new InputError(`is not valid JSON at byte ${cursor.passed + cursor.at}. Copy it again.`);
}

function advance(cursor: Cursor): boolean {
  const next = cursor.chunks.next();
  cursor.passed += cursor.chunk.length;
  cursor.chunk = next.done ? Buffer.alloc(0) : next.value;
  cursor.at = 0;
  return !next.done;
}
