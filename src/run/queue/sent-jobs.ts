import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { z } from "zod";
import { collectProblems } from "../../input/error.ts";
import { idSchema } from "../../task/id.ts";
import { type JobData, KEEP_SECONDS, KEYS, MANIFEST, PREFIX, parseReceived } from "./protocol.ts";

/** Long enough for a worker that is briefly cut off to learn that it may drop its copy. */
const RECEIPT_SECONDS = 600;

const sentJobSchema = z.object({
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

export type SentJob = z.output<typeof sentJobSchema>;

/** The jobs that one output folder has on the server. */
export interface SentJobs {
  entries(): Promise<SentJob[]>;
  /** Adds nothing if the job is there already. */
  add(entry: SentJob, data: JobData): Promise<void>;
  /** Whether it is waiting, running or done. */
  has(entry: SentJob): Promise<boolean>;
  /** Takes a job off the queue, unless a worker has begun it. */
  withdraw(entry: SentJob): Promise<void>;
  /** Removes a job and its result, and tells the worker to drop its copy. */
  acknowledge(entry: SentJob): Promise<void>;
  /** Removes the workspace files, if no job needs them. */
  removeUnusedFiles(): Promise<void>;
}

export function openSentJobs(redis: Redis, run: string): SentJobs {
  const key = KEYS.ledger(run);
  const queues = new Map<string, Queue>();
  const queueFor = ({ queue: name }: SentJob): Queue => {
    const options = { connection: redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } };
    const queue = queues.get(name) ?? new Queue(name, options).on("error", () => {});
    queues.set(name, queue);
    return queue;
  };
  // A worker sends its result before it drops its claim. Reading the claim first therefore cannot miss both.
  const isTaken = async ({ id }: SentJob): Promise<boolean> =>
    (await redis.exists(KEYS.claim(id))) + (await redis.hexists(KEYS.result(id), MANIFEST)) > 0;
  return {
    async entries() {
      const read = (json: string) => collectProblems([], () => parseReceived(sentJobSchema, json, "a job's entry"));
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
    async acknowledge(entry) {
      await redis.set(KEYS.receipt(entry.id), "1", "EX", RECEIPT_SECONDS);
      await queueFor(entry).remove(entry.id);
      await redis.unlink(KEYS.result(entry.id), KEYS.starts(entry.id));
      await redis.hdel(key, entry.id);
    },
    async removeUnusedFiles() {
      if (!(await redis.exists(key))) await redis.unlink(KEYS.files(run));
    },
  };
}
