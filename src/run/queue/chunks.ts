import { createHash } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import type { Redis } from "ioredis";
import { CHUNK_BYTES, KEEP_SECONDS } from "./protocol.ts";

export interface Blob {
  hash: string;
  size: number;
}

/** Puts content into the hash at `key`, unless all of it is there. `read` gives one chunk. */
export async function sendBlob(
  redis: Redis,
  key: string,
  blob: Blob,
  read: (start: number, end: number) => Buffer,
): Promise<void> {
  for (const [index, field] of chunkFields(blob).entries()) {
    if (await redis.hexists(key, field)) continue;
    const chunk = read(index * CHUNK_BYTES, Math.min(blob.size, (index + 1) * CHUNK_BYTES));
    await Promise.all([redis.hset(key, field, chunk), redis.expire(key, KEEP_SECONDS)]);
  }
}

/** Writes a new file. False, with no file left, if the server lacks a part or holds a wrong one, which is then dropped. */
export async function fetchBlob(redis: Redis, key: string, blob: Blob, path: string): Promise<boolean> {
  const hash = createHash("sha256");
  const descriptor = openSync(path, "wx");
  let [size, isWhole] = [0, false];
  try {
    for (const field of chunkFields(blob)) {
      const chunk = await redis.hgetBuffer(key, field);
      if (!chunk) return false;
      size += chunk.length;
      if (size > blob.size) break;
      hash.update(chunk);
      writeFileSync(descriptor, chunk);
    }
    isWhole = size === blob.size && hash.digest("hex") === blob.hash;
    if (!isWhole && blob.size > 0) await redis.hdel(key, ...chunkFields(blob));
    return isWhole;
  } finally {
    closeSync(descriptor);
    if (!isWhole) rmSync(path, { force: true });
  }
}

function chunkFields({ hash, size }: Blob): string[] {
  return Array.from({ length: Math.ceil(size / CHUNK_BYTES) }, (_, index) => `${hash}:${index}`);
}
