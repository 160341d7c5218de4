import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import { codeOf, InputError, messageOf } from "../../input/error.ts";
import { removeTree } from "../../sandbox/remove.ts";
import type { Round } from "../../store/attempt-record.ts";
import type { Dispatch } from "../round.ts";
import type { Outbox } from "./outbox.ts";
import {
  hashSchema,
  jobSchema,
  KEEP_SECONDS,
  KEYS,
  MANIFEST,
  MAX_STARTS,
  type Manifest,
  received,
} from "./protocol.ts";
import { manifestOf } from "./results.ts";
import { briefly, type Server, unless } from "./server.ts";
import type { Cache } from "./workspaces.ts";

/** They are this machine's fault, so another worker should have the job. */
const LOCAL_FAULTS = ["ENOSPC", "EDQUOT", "EROFS", "EMFILE", "EIO"];
const RETRY_MS = 1000;

/** What all jobs of a worker share. */
export interface Station {
  id: string;
  server: Server;
  leaseMs: number;
  dispatch: Dispatch;
  cache: Cache;
  outbox: Outbox;
  /** The jobs whose claim the heartbeat renews. */
  claims: Set<string>;
  signal: AbortSignal;
  say(line: string): void;
  warn(message: string): void;
}

/** One job's life on a worker. It throws only for a fault of this machine, having handed the job back. */
export async function serveJob(job: Job, agent: string, station: Station): Promise<void> {
  const { server, claims, outbox, signal } = station;
  const { redis } = server;
  const [id, token, start] = [job.id ?? "", job.token ?? "", randomUUID()];
  // BullMQ refuses these once its lock is lost. The job then comes round again, and its result or claim is found.
  const finish = () => briefly(job.moveToCompleted(null, token, false));
  const postpone = () => briefly(job.moveToDelayed(Date.now() + RETRY_MS, token));
  if (!hashSchema.safeParse(id).success) return finish();
  if (claims.has(id)) return postpone();
  let isMine = false;
  try {
    isMine = (await unless(signal, redis.set(KEYS.claim(id), station.id, "PX", station.leaseMs, "NX"))) !== null;
    if (!isMine) return await postpone();
    claims.add(id);
    const known = Promise.all([redis.hexists(KEYS.result(id), MANIFEST), redis.exists(KEYS.receipt(id))]);
    if (!outbox.has(id) && !(await unless(signal, known)).some(Boolean)) {
      const manifest = await carryOut(job, agent, start, station);
      // With no manifest the server lacks the workspace. The run notices that the job is gone, and sends both again.
      if (manifest) outbox.put(id, manifest);
    }
    await deliver(id, station);
    await finish();
  } catch (error) {
    await briefly(Promise.all([redis.srem(KEYS.starts(id), start), job.moveToWait(token)]));
    if (!signal.aborted) throw error;
  } finally {
    if (isMine) claims.delete(id);
    if (isMine) await briefly(redis.del(KEYS.claim(id)), RETRY_MS);
  }
}

async function carryOut(job: Job, agent: string, start: string, station: Station): Promise<Manifest | undefined> {
  const { server, cache, outbox, signal, say } = station;
  const [dir, starts] = [outbox.dirOf(job.id ?? ""), KEYS.starts(job.id ?? "")];
  try {
    const data = received(jobSchema, JSON.stringify(job.data), "the job");
    if (data.agent !== agent) throw new InputError(`the job is for "${data.agent}", on the queue of "${agent}".`);
    const snapshot = await unless(signal, cache.snapshot(data));
    if (!snapshot) return undefined;
    const { redis } = server;
    const counting = [redis.sadd(starts, start), redis.expire(starts, KEEP_SECONDS), redis.scard(starts)] as const;
    const [, , count] = await unless(signal, Promise.all(counting));
    if (count > MAX_STARTS) return { state: "done", host: hostname(), round: abandoned(), files: [] };
    say(`${data.attempt} started${count > 1 ? " again, as its worker was lost" : ""}`);
    const { prompt, seed, timeoutSeconds } = data;
    const round = await station.dispatch({ agent, prompt, snapshot, seed, timeoutSeconds }, dir, signal);
    say(`${data.attempt} ${round.outcome}`);
    return await manifestOf(round, dir);
  } catch (error) {
    await removeTree(dir);
    if (signal.aborted || LOCAL_FAULTS.includes(codeOf(error) ?? "")) throw error;
    station.warn(`a job is refused: ${messageOf(error)}`);
    return { state: "refused", host: hostname(), message: messageOf(error) };
  }
}

/** A server that is out of memory may have room later. */
async function deliver(id: string, { outbox, signal, warn }: Station): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await unless(signal, outbox.deliver(id));
    } catch (error) {
      signal.throwIfAborted();
      if (tries === 0) warn(`a result cannot be sent yet, and is kept: ${messageOf(error)}`);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}

function abandoned(): Round {
  const message = `Its worker was lost ${MAX_STARTS} times while it ran. --retry-errors runs it again.`;
  const nothing = { logs: [], changed: [], added: [], removed: [], written: [] };
  return { outcome: "error", failure: { cause: "process", message }, ...nothing };
}
