import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from "node:zlib";
import { Decompress, ZstdErrorCode } from "fzstd";
import { messageOf } from "../../input/error.ts";

/** The most that is recorded of one body, before or after decompression. A larger one is still forwarded. */
export const MAX_BODY_BYTES = 64 * 1024 * 1024;

const TOO_LARGE = `it is larger than ${MAX_BODY_BYTES >> 20} MB`;

/** With these, a stream that was cut gives what came of it. */
const ZLIB = { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
const BROTLI = { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH };

const DECODERS = new Map<string, (bytes: Buffer) => Buffer>([
  ["identity", (bytes) => bytes],
  ["gzip", (bytes) => gunzipSync(bytes, ZLIB)],
  ["x-gzip", (bytes) => gunzipSync(bytes, ZLIB)],
  // Some programs leave out the zlib header, whose first byte ends in 8.
  ["deflate", (bytes) => ((bytes[0] ?? 0) % 16 === 8 ? inflateSync : inflateRawSync)(bytes, ZLIB)],
  ["br", (bytes) => brotliDecompressSync(bytes, BROTLI)],
  ["zstd", decompressZstd],
]);

/** A copy of a body that passes through the proxy. */
export interface BodyCopy {
  push(chunk: Buffer): void;
  read(): { text?: string; problem?: string };
}

/** `encoding` is the Content-Encoding header. */
export function openBodyCopy(encoding: string | string[] = ""): BodyCopy {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    push(chunk) {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else chunks.length = 0;
    },
    read() {
      if (size > MAX_BODY_BYTES) return { problem: TOO_LARGE };
      const names =
        String(encoding)
          .toLowerCase()
          .match(/[^\s,]+/g) ?? [];
      try {
        return { text: size === 0 ? "" : names.reduceRight<Buffer>(decode, Buffer.concat(chunks)).toString() };
      } catch (error) {
        const isTooLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
        return { problem: isTooLarge ? TOO_LARGE : messageOf(error) };
      }
    },
  };
}

function decode(bytes: Buffer, name: string): Buffer {
  const decoder = DECODERS.get(name);
  if (!decoder) throw new Error("it is compressed in an unknown way");
  return decoder(bytes);
}

function decompressZstd(bytes: Buffer): Buffer {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const decoder = new Decompress((chunk) => {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  });
  try {
    decoder.push(bytes, true);
  } catch (error) {
    if ((error as { code?: number }).code !== ZstdErrorCode.UnexpectedEOF || size === 0) throw error;
  }
  return Buffer.concat(chunks);
}
