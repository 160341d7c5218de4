import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { codeOf, InputError } from "../input/error.ts";

export const CUT_SHORT = "is cut short: it ends in the middle of its data. Copy it again, or let the run finish.";

const CHUNK_BYTES = 1024 * 1024;
const MAX_UNPACKED_BYTES = 2 ** 31;

/** A file's bytes in chunks, unpacked if it is gzipped. */
export function* readChunks(path: string): Generator<Buffer, void> {
  const file = openSync(path, "r");
  try {
    let chunk = readChunk(file);
    if (chunk[0] === 0x1f && chunk[1] === 0x8b) {
      // Node has no synchronous way to unpack a stream. The result is a Buffer, so it does not count against the heap.
      const all = unpack(Buffer.concat([chunk, readFileSync(file)]));
      for (let at = 0; at < all.length; at += CHUNK_BYTES) yield all.subarray(at, at + CHUNK_BYTES);
      return;
    }
    for (; chunk.length > 0; chunk = readChunk(file)) yield chunk;
  } finally {
    closeSync(file);
  }
}

function readChunk(file: number): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  return chunk.subarray(0, readSync(file, chunk));
}

function unpack(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    if (codeOf(error) === "Z_BUF_ERROR") throw new InputError(CUT_SHORT);
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw new InputError("unpacks to over 2 GB. Unpack it first.");
    throw new InputError("is a damaged gzip file. Copy it again.");
  }
}
