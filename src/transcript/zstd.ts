import { Decompress } from "fzstd";

const MAGIC = 0xfd2fb528;
/** Input is fed in small steps, since a few bytes can stand for 128 KB. */
const STEP_BYTES = 1 << 10;
/** Stands for what could not be decompressed. A line with a NUL is reported as a damaged record. */
const DAMAGE = Buffer.from("\0\n");

export function isZstd(start: Buffer): boolean {
  return start.length >= 4 && start.readUInt32LE(0) === MAGIC;
}

/** The chunks of a file, decompressed as they are asked for if the file is compressed with Zstandard. */
export function* decompress(chunks: Iterable<Buffer>): Generator<Buffer> {
  const blocks: Buffer[] = [];
  let stream: Decompress | undefined;
  let isFirst = true;
  for (const chunk of chunks) {
    if (isFirst && isZstd(chunk))
      stream = new Decompress((block) => block.length > 0 && blocks.push(Buffer.from(block)));
    isFirst = false;
    if (!stream) yield chunk;
    for (let at = 0; stream && at < chunk.length; at += STEP_BYTES) {
      // The stream keeps what it is given, and the chunk's buffer is used again.
      const isSound = push(stream, new Uint8Array(chunk.subarray(at, at + STEP_BYTES)), false);
      yield* blocks.splice(0);
      if (!isSound) return yield DAMAGE;
    }
  }
  if (!stream) return;
  const isWhole = push(stream, new Uint8Array(), true);
  yield* blocks;
  if (!isWhole) yield DAMAGE;
}

function push(stream: Decompress, bytes: Uint8Array, isLast: boolean): boolean {
  try {
    stream.push(bytes, isLast);
    return true;
  } catch {
    return false;
  }
}
