import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Redis } from "ioredis";
import pMap from "p-map";
import { hashOf } from "../../input/hash.ts";
import { buildSnapshot, readContent } from "../../task/fixture.ts";
import type { Snapshot, SnapshotFile } from "../../task/snapshot.ts";
import { type Blob, fetchBlob, sendBlob } from "./chunks.ts";
import { type JobData, KEYS, listingSchema, parseReceived } from "./protocol.ts";

const SIDE_BY_SIDE = 16;
const MAX_CACHE_BYTES = 2 * 1024 ** 3;

export interface Sender {
  /** Gives the fields of a job that name the snapshot, once its files are all on the server. */
  send(snapshot: Snapshot): Promise<Pick<JobData, "listing" | "change">>;
  /** For when the server may have lost what was sent. */
  forget(): void;
}

export function openSender(redis: Redis, run: string): Sender {
  const listings = new Map<string, Promise<Blob>>();
  const files = new Map<string, Promise<void>>();
  let last: Promise<unknown> = Promise.resolve();
  const put = (blob: Blob, load: () => Buffer): Promise<void> =>
    once(files, blob.hash, () => {
      let content: Buffer | undefined;
      return sendBlob(redis, KEYS.files(run), blob, (start, end) => {
        content ??= load();
        return content.subarray(start, end);
      });
    });
  const upload = async (snapshot: Snapshot): Promise<Blob> => {
    const regular = snapshot.files.filter(({ link }) => link === undefined);
    await pMap(regular, (file) => put(file, () => readContent(snapshot, file)), { concurrency: SIDE_BY_SIDE });
    // `content` is left out: it would show which files hold a defect.
    const entries = snapshot.files.map(({ path, hash, size, executable, text, link }) => {
      return { path, hash, size, executable, text, link };
    });
    const listing = Buffer.from(JSON.stringify(entries));
    const blob = { hash: hashOf(listing), size: listing.length };
    await put(blob, () => listing);
    return blob;
  };
  const sendFiles = (snapshot: Snapshot): Promise<Blob> =>
    once(listings, snapshot.hash, () => {
      // One at a time, which bounds the memory.
      const next = last.then(() => upload(snapshot));
      last = next.catch(() => undefined);
      return next;
    });
  return {
    async send(snapshot) {
      const { change } = snapshot;
      const listing = await sendFiles(snapshot);
      return { listing, ...(change && { change: { listing: await sendFiles(change.base), message: change.message } }) };
    },
    forget() {
      listings.clear();
      files.clear();
    },
  };
}

export interface Cache {
  /** Undefined if the server lacks a file. */
  snapshot(job: JobData): Promise<Snapshot | undefined>;
  /** Only for when no job is running. */
  trim(): void;
}

/** A worker's copy of the files that it has been sent, by hash. */
export function openCache(redis: Redis, dir: string): Cache {
  const held = new Map<string, Promise<boolean>>();
  let bytes = 0;
  const get = (run: string, blob: Blob): Promise<boolean> =>
    once(held, blob.hash, async () => {
      let isThere = false;
      try {
        mkdirSync(dir, { recursive: true });
        isThere = await Promise.resolve().then(() => fetchBlob(redis, KEYS.files(run), blob, join(dir, blob.hash)));
        return isThere;
      } finally {
        if (isThere) bytes += blob.size;
        else held.delete(blob.hash);
      }
    });
  const cached = (file: SnapshotFile): SnapshotFile => ({
    ...file,
    get content() {
      return file.link === undefined ? readFileSync(join(dir, file.hash)) : undefined;
    },
  });
  const fetchFiles = async (run: string, listing: Blob): Promise<SnapshotFile[] | undefined> => {
    if (!(await get(run, listing))) return undefined;
    const files = parseReceived(listingSchema, readFileSync(join(dir, listing.hash), "utf8"), "the workspace");
    const regular = files.filter(({ link }) => link === undefined);
    const found = await pMap(regular, (file) => get(run, file), { concurrency: SIDE_BY_SIDE });
    return found.every(Boolean) ? files.map(cached) : undefined;
  };
  return {
    async snapshot({ run, listing, change }) {
      const files = await fetchFiles(run, listing);
      if (!files || !change) return files && buildSnapshot(dir, files);
      const base = await fetchFiles(run, change.listing);
      return base && buildSnapshot(dir, files, { base: buildSnapshot(dir, base), message: change.message });
    },
    trim() {
      if (bytes <= MAX_CACHE_BYTES) return;
      rmSync(dir, { recursive: true, force: true });
      held.clear();
      bytes = 0;
    },
  };
}

function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
