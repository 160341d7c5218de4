import { createHash } from "node:crypto";
import { closeSync, createReadStream, mkdirSync, openSync, readdirSync, readSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, relative } from "node:path";
import type { Redis } from "ioredis";
import type { Round } from "../../store/attempt-record.ts";
import { fetchBlob, sendBlob } from "./chunks.ts";
import { KEEP_SECONDS, KEYS, MANIFEST, type Manifest } from "./protocol.ts";

type Done = Extract<Manifest, { state: "done" }>;

/** Describes a round and every file that it left in `dir`. */
export async function buildManifest(round: Round, dir: string): Promise<Done> {
  const files: Done["files"] = [];
  for (const entry of readdirSync(dir, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const [path, hash] = [join(entry.parentPath, entry.name), createHash("sha256")];
    const stream = createReadStream(path);
    for await (const chunk of stream) hash.update(chunk);
    files.push({ path: relative(dir, path), hash: hash.digest("hex"), size: stream.bytesRead });
  }
  return { state: "done", host: hostname(), round, files };
}

/** The manifest goes last, and the first one for a job stands. */
export async function sendResult(redis: Redis, job: string, manifest: Manifest, dir: string): Promise<void> {
  const key = KEYS.result(job);
  for (const file of manifest.state === "done" ? manifest.files : []) {
    await sendBlob(redis, key, file, (start, end) => readRange(join(dir, file.path), start, end));
  }
  await Promise.all([redis.hsetnx(key, MANIFEST, JSON.stringify(manifest)), redis.expire(key, KEEP_SECONDS)]);
}

/** False, with none of the files left, if the server does not hold all of them. */
export async function fetchResult(redis: Redis, job: string, { files }: Done, dir: string): Promise<boolean> {
  mkdirSync(dir, { recursive: true });
  for (const [index, file] of files.entries()) {
    const path = join(dir, file.path);
    mkdirSync(dirname(path), { recursive: true });
    // Where the disk ignores case, two names may be one file.
    rmSync(path, { force: true });
    if (await fetchBlob(redis, KEYS.result(job), file, path)) continue;
    for (const earlier of files.slice(0, index)) rmSync(join(dir, earlier.path), { force: true });
    return false;
  }
  return true;
}

function readRange(path: string, start: number, end: number): Buffer {
  const [descriptor, buffer] = [openSync(path, "r"), Buffer.alloc(end - start)];
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
  } finally {
    closeSync(descriptor);
  }
}
