import { join } from "node:path";
import type { Redis } from "ioredis";
import { removeTree } from "../../sandbox/remove.ts";
import { KEEP_SECONDS, KEYS, MANIFEST, type Manifest } from "./protocol.ts";
import { sendResult } from "./results.ts";

/** A worker's results. Each is kept until the run has stored it, because the server may lose it first. */
export interface Outbox {
  resultDir(job: string): string;
  has(job: string): boolean;
  put(job: string, manifest: Manifest): void;
  /** Sends the result if the server lacks it, and drops it if the run has it. */
  deliver(job: string): Promise<void>;
  deliverAll(): Promise<void>;
  /** How many have not reached the server. */
  unsent(): number;
}

interface Held {
  manifest: Manifest;
  since: number;
  isSent: boolean;
  sending?: Promise<void>;
}

export function openOutbox(redis: Redis, root: string): Outbox {
  const results = new Map<string, Held>();
  const dirOf = (job: string): string => join(root, job);
  const drop = (job: string): Promise<void> => removeTree(dirOf(job)).finally(() => results.delete(job));
  const check = async (job: string, held: Held): Promise<void> => {
    // The run writes its receipt before it removes the result, so reading the result first cannot miss both.
    const isThere = await redis.hexists(KEYS.result(job), MANIFEST);
    const isStale = Date.now() - held.since > KEEP_SECONDS * 1000;
    if (isStale || (await redis.exists(KEYS.receipt(job)))) return drop(job);
    held.isSent = isThere > 0;
    if (!isThere) await sendResult(redis, job, held.manifest, dirOf(job));
    held.isSent = true;
    // A refusal is not kept: nothing was paid for, and the next try may succeed.
    if (held.manifest.state === "refused") await drop(job);
  };
  const deliver = async (job: string): Promise<void> => {
    const held = results.get(job);
    if (!held) return;
    held.sending ??= check(job, held).finally(() => {
      held.sending = undefined;
    });
    await held.sending;
  };
  return {
    resultDir: dirOf,
    has: (job) => results.has(job),
    put: (job, manifest) => results.set(job, { manifest, since: Date.now(), isSent: false }),
    deliver,
    deliverAll: async () => void (await Promise.all([...results.keys()].map(deliver))),
    unsent: () => [...results.values()].filter(({ isSent }) => !isSent).length,
  };
}
