import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson, EMPTY_HASH, hashOf } from "../input/hash.ts";
import { readIfPresent, replaceFile } from "./file.ts";

export interface Blobs {
  put(content: string | Uint8Array): string;
  putJson(value: unknown): string;
  /** Whether this process has stored or checked it. */
  has(hash: string): boolean;
  get(hash: string): Buffer;
  getJson(hash: string): unknown;
}

export class LostBlobError extends Error {}

/** Content stored once, under its SHA-256. */
export function openBlobs(out: string): Blobs {
  const dir = join(out, "blobs");
  const stored = new Set<string>();
  const put = (content: string | Uint8Array): string => {
    const hash = hashOf(content);
    if (stored.has(hash)) return hash;
    const path = join(dir, hash);
    if (statSync(path, { throwIfNoEntry: false })?.size !== Buffer.byteLength(content) || !readVerified(path, hash)) {
      mkdirSync(dir, { recursive: true });
      replaceFile(path, content);
    }
    stored.add(hash);
    return hash;
  };
  const get = (hash: string): Buffer => {
    const content = readVerified(join(dir, hash), hash);
    if (content) return content;
    throw new LostBlobError(
      `blobs/${hash} is missing or was changed. Restore it, or run the task again to store it afresh.`,
    );
  };
  return {
    put,
    get,
    has: (hash) => stored.has(hash),
    putJson: (value) => put(canonicalJson(value)),
    getJson: (hash) => JSON.parse(get(hash).toString()),
  };
}

/** Copies the intact blobs of one output folder to another. One that is damaged may be whole in another source. */
export function copyBlobs(from: string, to: string): void {
  const [dir, blobs] = [join(from, "blobs"), openBlobs(to)];
  for (const hash of existsSync(dir) ? readdirSync(dir) : []) {
    const content = readVerified(join(dir, hash), hash);
    if (content) blobs.put(content);
  }
}

/** The file's content, if it has this hash. Git and some archivers convert line endings, so LF and CRLF are tried too. */
function readVerified(path: string, hash: string): Buffer | undefined {
  // An upload may have dropped the empty file.
  if (hash === EMPTY_HASH) return Buffer.alloc(0);
  const content = /^[0-9a-f]{64}$/.test(hash) ? readIfPresent(path) : undefined;
  if (!content || hashOf(content) === hash) return content;
  // Latin-1 maps each byte to one character and back, so no other byte changes.
  const lf = content.toString("latin1").replaceAll("\r\n", "\n");
  return [lf, lf.replaceAll("\n", "\r\n")].map((text) => Buffer.from(text, "latin1")).find((b) => hashOf(b) === hash);
}
