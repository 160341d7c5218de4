import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { codeOf, InputError, messageOf } from "../../input/error.ts";
import { removeTree } from "../../sandbox/remove.ts";
import type { Round } from "../../store/attempt-record.ts";
import type { LocalDispatcher } from "../local/dispatcher.ts";
import type { Outbox } from "./outbox.ts";
import {
  hashSchema,
  jobSchema,
  KEEP_SECONDS,
  KEYS,
  MANIFEST,
  MAX_STARTS,
  type Manifest,
  parseReceived,
} from "./protocol.ts";
import { buildManifest } from "./results.ts";
import { type Server, tryBriefly, untilAborted } from "./server.ts";
import type { Cache } from "./workspaces.ts";

/** These errors come from this machine, so another worker should have the job. */
const LOCAL_FAULTS = ["ENOSPC", "EDQUOT", "EROFS", "EMFILE", "EIO"];
const RETRY_MS = 1000;

/** What all jobs of a worker share. */
export interface WorkerContext {
  id: string;
  server: Server;
  leaseMs: number;
  dispatcher: LocalDispatcher;
  cache: Cache;
  outbox: Outbox;
  /** The jobs whose claim the heartbeat renews. */
  claims: Set<string>;
  signal: AbortSignal;
  say(line: string): void;
  warn(message: string): void;
}

/** Claims a job, runs it and sends its result. On a fault of this machine it hands the job back, and throws. */
export async function serveJob(job: Job, agent: string, worker: WorkerContext): Promise<void> {
  const { server, claims, outbox, signal } = worker;
  const { redis } = server;
  const [id, token, start] = [job.id ?? "", job.token ?? "", randomUUID()];
  // BullMQ refuses both once the job's lock is lost. The job is then offered again, and its result or claim is found.
  const finish = () => tryBriefly(job.moveToCompleted(null, token, false));
  const postpone = () => tryBriefly(job.moveToDelayed(Date.now() + RETRY_MS, token));
  if (!hashSchema.safeParse(id).success) return finish();
  if (claims.has(id)) return postpone();
  let isMine = false;
  try {
    isMine = (await untilAborted(signal, redis.set(KEYS.claim(id), worker.id, "PX", worker.leaseMs, "NX"))) !== null;
    if (!isMine) return await postpone();
    claims.add(id);
    const known = Promise.all([redis.hexists(KEYS.result(id), MANIFEST), redis.exists(KEYS.receipt(id))]);
    if (!outbox.has(id) && !(await untilAborted(signal, known)).some(Boolean)) {
      const manifest = await runJob(job, agent, start, worker);
      // With no manifest the server lacks the workspace. The run notices that the job is gone, and sends both again.
      if (manifest) outbox.put(id, manifest);
    }
    await deliverWithRetries(id, worker);
    await finish();
  } catch (error) {
    await tryBriefly(Promise.all([redis.srem(KEYS.starts(id), start), job.moveToWait(token)]));
    if (!signal.aborted) throw error;
  } finally {
    if (isMine) claims.delete(id);
    if (isMine) await tryBriefly(redis.del(KEYS.claim(id)), RETRY_MS);
  }
}

async function runJob(job: Job, agent: string, start: string, worker: WorkerContext): Promise<Manifest | undefined> {
  const { server, cache, outbox, signal, say } = worker;
  const [dir, starts] = [outbox.resultDir(job.id ?? ""), KEYS.starts(job.id ?? "")];
  try {
    const data = parseReceived(jobSchema, JSON.stringify(job.data), "the job");
    if (data.agent !== agent) throw new InputError(`the job is for "${data.agent}", on the queue of "${agent}".`);
    const snapshot = await untilAborted(signal, cache.snapshot(data));
    if (!snapshot) return undefined;
    const { redis } = server;
    const counting = [redis.sadd(starts, start), redis.expire(starts, KEEP_SECONDS), redis.scard(starts)] as const;
    const [, , count] = await untilAborted(signal, Promise.all(counting));
    if (count > MAX_STARTS) return { state: "done", host: hostname(), round: abandonedRound(), files: [] };
    say(`${data.attempt} started${count > 1 ? " again, as its worker was lost" : ""}`);
    const { prompt, seed, timeoutSeconds } = data;
    const round = await worker.dispatcher.runRound({ agent, prompt, snapshot, seed, timeoutSeconds }, dir, signal);
    say(`${data.attempt} ${round.outcome}`);
    return await buildManifest(count > 1 ? { ...round, lostStarts: count - 1 } : round, dir);
  } catch (error) {
    await removeTree(dir);
    if (signal.aborted || LOCAL_FAULTS.includes(codeOf(error) ?? "")) throw error;
    worker.warn(`a job is refused: ${messageOf(error)}`);
    return { state: "refused", host: hostname(), message: messageOf(error) };
  }
}

/** A server that is out of memory may have room later. */
async function deliverWithRetries(id: string, { outbox, signal, warn }: WorkerContext): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await untilAborted(signal, outbox.deliver(id));
    } catch (error) {
      signal.throwIfAborted();
      if (tries === 0) warn(`a result cannot be sent yet, and is kept: ${messageOf(error)}`);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}

function abandonedRound(): Round {
  const message = `Its worker was lost ${MAX_STARTS} times while it ran. --retry-errors runs it again.`;
  const nothing = { logs: [], changed: [], added: [], removed: [], written: [] };
  return { outcome: "error", failure: { cause: "process", message }, ...nothing };
}
