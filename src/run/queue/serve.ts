import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { messageOf } from "../../input/error.ts";
import { counted } from "../../input/words.ts";
import type { LocalDispatcher } from "../local/dispatcher.ts";
import { serveJob, type WorkerContext } from "./job.ts";
import { openOutbox } from "./outbox.ts";
import { type Advert, KEYS, PREFIX, queueName } from "./protocol.ts";
import { type Server, tryBriefly, untilAborted } from "./server.ts";
import { openCache } from "./workspaces.ts";

const HEARTBEAT_MS = 1000;
const IDLE_MS = 250;

export interface ServeOptions extends Pick<WorkerContext, "leaseMs" | "signal" | "say" | "warn"> {
  server: Server;
  advert: Advert;
  dispatcher: LocalDispatcher;
  /** For cached files and results. Agents cannot see it. */
  dir: string;
  /** Called when only unsent results keep the worker from stopping. They are dropped when its signal aborts. */
  giveUp(): AbortSignal;
}

/** Takes jobs until `signal` aborts, or this machine fails one. */
export async function serve({ advert, dir, giveUp, ...service }: ServeOptions): Promise<void> {
  const { server, leaseMs, signal, warn } = service;
  const { redis } = server;
  const [cache, outbox] = [openCache(redis, join(dir, "files")), openOutbox(redis, join(dir, "results"))];
  const context: WorkerContext = { ...service, id: randomUUID(), cache, outbox, claims: new Set() };
  const queues = advert.agents.map((agent) => {
    // BullMQ's limit on stalls is switched off, as an outage of the server also stalls jobs. `runJob` counts starts.
    const timing = { lockDuration: leaseMs, stalledInterval: HEARTBEAT_MS, maxStalledCount: 1_000_000 };
    const worker = new Worker(queueName(agent), null, { connection: redis, prefix: PREFIX, ...timing });
    return {
      agent: agent.name,
      worker: worker.on("error", (error) => error.name === "ReplyError" && warnRefused(error)),
    };
  });
  const active = new Map<Job, Promise<void>>();
  const faults: unknown[] = [];
  const said = new Set<string>();
  const warnRefused = (error: unknown): void => {
    const message = `the queue at ${server.shown} refused a command: ${messageOf(error)}`;
    if (!said.has(message) && !signal.aborted) warn(message);
    said.add(message);
  };
  const heartbeat = (): Promise<unknown> =>
    Promise.all([
      ...[...context.claims].map((id) => redis.set(KEYS.claim(id), context.id, "PX", leaseMs)),
      ...[...active.keys()].map((job) => job.extendLock(job.token ?? "", leaseMs).catch(() => undefined)),
      redis.set(KEYS.advert(context.id), JSON.stringify(advert), "PX", leaseMs),
      redis.sadd(KEYS.workers, context.id),
    ]);
  const timers = [heartbeat, outbox.deliverAll].map((work) => repeat(work, warnRefused));

  /** The agents take turns, and share the worker's slots. */
  async function takeOne(): Promise<boolean> {
    for (const _ of queues) {
      const queue = queues.shift() as (typeof queues)[number];
      queues.push(queue);
      const job: Job | undefined = await queue.worker.getNextJob(randomUUID(), { block: false });
      if (!job) continue;
      const served = serveJob(job, queue.agent, context).catch((error) => {
        if (error instanceof Error && error.name === "ReplyError") warnRefused(error);
        else faults.push(error);
      });
      active.set(
        job,
        served.finally(() => active.delete(job)),
      );
      return true;
    }
    return false;
  }

  for (const { worker } of queues) worker.startStalledCheckTimer().catch(warnRefused);
  while (!signal.aborted && faults.length === 0) {
    if (active.size === 0) cache.trim();
    const hasRoom = active.size < advert.slots && server.isSettled();
    if (hasRoom && (await untilAborted(signal, takeOne()).catch(warnRefused))) continue;
    await Promise.race([sleep(IDLE_MS), ...(hasRoom ? [] : active.values())]);
  }
  await Promise.all(active.values());
  if (outbox.unsent() > 0) {
    const results = counted(outbox.unsent(), "finished result");
    const giveUpSignal = giveUp();
    warn(`waiting to deliver ${results} to ${server.shown}. Press Ctrl-C to stop and lose that work.`);
    while (outbox.unsent() > 0 && !giveUpSignal.aborted) await sleep(IDLE_MS);
  }
  for (const timer of timers) clearInterval(timer);
  const leaving = [redis.del(KEYS.advert(context.id)), redis.srem(KEYS.workers, context.id)];
  await tryBriefly(Promise.all([...leaving, ...queues.map(({ worker }) => worker.close(true))]), HEARTBEAT_MS);
  if (faults.length > 0) throw faults[0];
}

/** Runs `work` at once and on every heartbeat, but never twice at a time: commands would pile up while the server is away. */
function repeat(work: () => Promise<unknown>, onError: (error: unknown) => void): NodeJS.Timeout {
  let isBusy = false;
  const once = async (): Promise<void> => {
    if (isBusy) return;
    isBusy = true;
    await work().catch(onError);
    isBusy = false;
  };
  void once();
  return setInterval(once, HEARTBEAT_MS);
}
