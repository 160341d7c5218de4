import { isAscii } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { codeOf, InputError, messageOf } from "../input/error.ts";
import { decodeText, transcodeToUtf8 } from "../input/text.ts";
import { decompress, isZstd } from "./zstd.ts";

/** A small log gets a small buffer, because each large one brings the next garbage collection nearer. */
const [MIN_CHUNK_BYTES, CHUNK_BYTES] = [2 << 10, 256 << 10];
/** Chunks are decoded in small pieces, because one character outside ASCII slows all work on the string that holds it. */
const PIECE_BYTES = 4 << 10;
const HEAD_BYTES = 64 << 10;
const LF = 10;

/** The most text that is parsed at once: one record, or a log that is one document. */
export const MAX_RECORD_LENGTH = 256 << 20;

/** A file's lines, read a chunk at a time and split on LF only. A line past the limit is cut there. */
export function* readLines(path: string): Generator<string> {
  let partial = "";
  for (const text of readPieces(path)) {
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
export function readHead(path: string, bytes = HEAD_BYTES): { text: string; whole: boolean } {
  const size = sizeOf(path);
  if (size === 0) return { text: "", whole: true };
  const file = open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(size, bytes));
    const start = buffer.subarray(0, readSync(file, buffer));
    return isZstd(start) ? readCompressedHead(path, bytes) : { text: decodeHead(start), whole: size <= bytes };
  } finally {
    closeSync(file);
  }
}

/** A log's head is read to detect it and again to identify it, so the last one is kept. */
let lastHead: { bytes: Buffer; text: string } | undefined;

function decodeHead(bytes: Buffer): string {
  if (bytes.length > HEAD_BYTES) return decodeText(bytes);
  if (!lastHead?.bytes.equals(bytes)) lastHead = { bytes, text: decodeText(bytes) };
  return lastHead.text;
}

function readCompressedHead(path: string, bytes: number): { text: string; whole: boolean } {
  const blocks: Buffer[] = [];
  let size = 0;
  for (const block of decompress(readChunks(path))) {
    blocks.push(block);
    size += block.length;
    if (size > bytes) break;
  }
  return { text: decodeText(Buffer.concat(blocks, Math.min(size, bytes))), whole: size <= bytes };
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

function* readPieces(path: string): Generator<string> {
  const decoder = new StringDecoder();
  for (const chunk of transcodeToUtf8(decompress(readChunks(path)))) {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(LF, start + PIECE_BYTES) + 1 || chunk.length;
      const piece = chunk.subarray(start, end);
      // ASCII needs only a copy. The first piece of a chunk may have to end a character that the last chunk began.
      yield start > 0 && isAscii(piece) ? piece.toString("latin1") : decoder.write(piece);
    }
  }
}

/** Every chunk uses the same buffer, so each is valid only until the next is read. */
function* readChunks(path: string): Generator<Buffer> {
  const file = open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Math.max(fstatSync(file).size, MIN_CHUNK_BYTES)));
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) yield buffer.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

function open(path: string): number {
  try {
    return openSync(path, "r");
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(file: string, error: unknown): InputError {
  return new InputError({ file, message: `cannot be read (${messageOf(error)}). Check its path and permissions.` });
}
