import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { z } from "zod";
import { noting } from "../../input/error.ts";
import type { Slot } from "../../store/attempts.ts";
import { idSchema } from "../../task/id.ts";
import { type JobData, KEEP_SECONDS, KEYS, MANIFEST, PREFIX, received } from "./protocol.ts";

/** Long enough for a worker that is briefly cut off to learn that it may drop its copy. */
const RECEIPT_SECONDS = 600;

const entrySchema = z.object({
  id: z.string(),
  queue: z.string().regex(/^[0-9a-f]+$/),
  slot: z.object({
    task: idSchema,
    agent: z.string(),
    trial: z.int(),
    arm: z.string().regex(/^[a-z-]*$/),
    generation: z.int(),
  }),
});

export interface Entry {
  id: string;
  queue: string;
  slot: Slot;
}

/** What one output folder has on the server. */
export interface Ledger {
  entries(): Promise<Entry[]>;
  /** Adds nothing if the job is there already. */
  add(entry: Entry, data: JobData): Promise<void>;
  /** Whether it is waiting, running or done. */
  has(entry: Entry): Promise<boolean>;
  /** Takes a job off the queue, unless it is being paid for. */
  withdraw(entry: Entry): Promise<void>;
  /** Removes a job and its result, and tells the worker to drop its copy. */
  settle(entry: Entry): Promise<void>;
  /** Removes the workspace files, if no job needs them. */
  tidy(): Promise<void>;
}

export function openLedger(redis: Redis, run: string): Ledger {
  const key = KEYS.ledger(run);
  const queues = new Map<string, Queue>();
  const queueFor = ({ queue: name }: Entry): Queue => {
    const options = { connection: redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } };
    const queue = queues.get(name) ?? new Queue(name, options).on("error", () => {});
    queues.set(name, queue);
    return queue;
  };
  // A worker sends its result before it lets go of its claim, so they are read in the other order.
  const isTaken = async ({ id }: Entry): Promise<boolean> =>
    (await redis.exists(KEYS.claim(id))) + (await redis.hexists(KEYS.result(id), MANIFEST)) > 0;
  return {
    async entries() {
      const read = (json: string) => noting([], () => received(entrySchema, json, "a job's entry"));
      return (await Promise.all((await redis.hvals(key)).map(read))).flatMap((entry) => entry ?? []);
    },
    async add(entry, data) {
      await Promise.all([
        redis.hset(key, entry.id, JSON.stringify(entry)),
        redis.expire(key, KEEP_SECONDS),
        redis.expire(KEYS.files(run), KEEP_SECONDS),
        redis.del(KEYS.receipt(entry.id)),
      ]);
      if (await isTaken(entry)) return;
      await queueFor(entry).add("round", data, { jobId: entry.id, removeOnComplete: true, removeOnFail: true });
    },
    has: async (entry) => (await redis.exists(queueFor(entry).toKey(entry.id))) > 0 || isTaken(entry),
    async withdraw(entry) {
      if ((await queueFor(entry).remove(entry.id)) && !(await isTaken(entry))) await redis.hdel(key, entry.id);
    },
    async settle(entry) {
      await redis.set(KEYS.receipt(entry.id), "1", "EX", RECEIPT_SECONDS);
      await queueFor(entry).remove(entry.id);
      await redis.unlink(KEYS.result(entry.id), KEYS.starts(entry.id));
      await redis.hdel(key, entry.id);
    },
    async tidy() {
      if (!(await redis.exists(key))) await redis.unlink(KEYS.files(run));
    },
  };
}
