import { closeSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { codeOf, InputError, messageOf } from "../input/error.ts";
import { decodeText, encodingOf } from "../input/text.ts";

const CHUNK_BYTES = 256 << 10;
/** One character outside ASCII slows the decoding, and all later work, of the whole piece that holds it. */
const PIECE_BYTES = 4 << 10;
const LF = 10;

/** The most text that is parsed at once: one record, or a log that is one document. */
export const MAX_RECORD_LENGTH = 256 << 20;

/** A file's lines, read a chunk at a time and split on LF only. A line past the limit is cut there. */
export function* readLines(path: string): Generator<string> {
  let partial = "";
  for (const text of readChunks(path)) {
    let start = 0;
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", start)) {
      yield partial + text.slice(start, end);
      partial = "";
      start = end + 1;
    }
    if (partial.length < MAX_RECORD_LENGTH) partial += text.slice(start);
  }
  if (partial !== "") yield partial;
}

/** The start of a file. Anything but a regular file is empty, so that a pipe cannot block the reader. */
export function readHead(path: string, bytes = 64 << 10): { text: string; whole: boolean } {
  const size = sizeOf(path);
  if (size === 0) return { text: "", whole: true };
  const file = open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    return { text: decodeText(buffer.subarray(0, readSync(file, buffer))), whole: size <= bytes };
  } finally {
    closeSync(file);
  }
}

/** The size of a regular file, and 0 for anything else. */
export function sizeOf(path: string): number {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : 0;
  } catch (error) {
    if (codeOf(error) === "EACCES") throw unreadable(path, error);
    return 0;
  }
}

function* readChunks(path: string): Generator<string> {
  const file = open(path);
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let chunk = buffer.subarray(0, readSync(file, buffer));
    const encoding = encodingOf(chunk);
    const decoder = new StringDecoder(encoding === "utf-8" ? "utf8" : "utf16le");
    for (let first = true; chunk.length > 0; first = false) {
      if (encoding === "utf-16be") chunk.subarray(0, chunk.length & ~1).swap16();
      for (let start = 0, end = 0; start < chunk.length; start = end) {
        end = chunk.indexOf(LF, start + PIECE_BYTES) + 1 || chunk.length;
        const text = decoder.write(chunk.subarray(start, end));
        yield first && start === 0 && text.startsWith("\uFEFF") ? text.slice(1) : text;
      }
      chunk = buffer.subarray(0, readSync(file, buffer));
    }
  } finally {
    closeSync(file);
  }
}

function open(path: string): number {
  try {
    opened?.add(path);
    return openSync(path, "r");
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(file: string, error: unknown): InputError {
  return new InputError({ file, message: `cannot be read (${messageOf(error)}). Check its path and permissions.` });
}

let opened: Set<string> | undefined;

/** The real paths of the logs that `read` opens. Readers are synchronous, so nothing else can open one meanwhile. */
export function filesRead(read: () => void): string[] {
  const paths = new Set<string>();
  opened = paths;
  try {
    read();
  } finally {
    opened = undefined;
  }
  return [...new Set([...paths].filter((path) => sizeOf(path) > 0).map((path) => realpathSync(path)))];
}
