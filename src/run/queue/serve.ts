import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { messageOf } from "../../input/error.ts";
import { counted } from "../../input/words.ts";
import type { Dispatch } from "../round.ts";
import { type Station, serveJob } from "./job.ts";
import { openOutbox } from "./outbox.ts";
import { type Advert, KEYS, PREFIX, queueOf } from "./protocol.ts";
import { briefly, type Server, unless } from "./server.ts";
import { openCache } from "./workspaces.ts";

const BEAT_MS = 1000;
const IDLE_MS = 250;

export interface Service extends Pick<Station, "leaseMs" | "signal" | "say" | "warn"> {
  server: Server;
  advert: Advert;
  dispatch: Dispatch;
  /** For cached files and results. Agents cannot see it. */
  dir: string;
  /** Called when only unsent results keep the worker from stopping. They are dropped when its signal aborts. */
  giveUp(): AbortSignal;
}

/** Takes jobs until `signal` aborts, or this machine fails one. */
export async function serve({ advert, dir, giveUp, ...service }: Service): Promise<void> {
  const { server, leaseMs, signal, warn } = service;
  const { redis } = server;
  const [cache, outbox] = [openCache(redis, join(dir, "files")), openOutbox(redis, join(dir, "results"))];
  const station: Station = { ...service, id: randomUUID(), cache, outbox, claims: new Set() };
  const lanes = advert.agents.map((agent) => {
    // Starts are counted apart from stalls, because a server that was away also stalls jobs.
    const timing = { lockDuration: leaseMs, stalledInterval: BEAT_MS, maxStalledCount: 1_000_000 };
    const worker = new Worker(queueOf(agent), null, { connection: redis, prefix: PREFIX, ...timing });
    return { agent: agent.name, worker: worker.on("error", (error) => error.name === "ReplyError" && complain(error)) };
  });
  const active = new Map<Job, Promise<void>>();
  const faults: unknown[] = [];
  const said = new Set<string>();
  const complain = (error: unknown): void => {
    const message = `the queue at ${server.shown} refused a command: ${messageOf(error)}`;
    if (!said.has(message) && !signal.aborted) warn(message);
    said.add(message);
  };
  const beat = (): Promise<unknown> =>
    Promise.all([
      ...[...station.claims].map((id) => redis.set(KEYS.claim(id), station.id, "PX", leaseMs)),
      ...[...active.keys()].map((job) => job.extendLock(job.token ?? "", leaseMs).catch(() => undefined)),
      redis.set(KEYS.advert(station.id), JSON.stringify(advert), "PX", leaseMs),
      redis.sadd(KEYS.workers, station.id),
    ]);
  const timers = [beat, outbox.deliverAll].map((work) => repeat(work, complain));

  /** The agents take turns, and share the worker's slots. */
  async function takeOne(): Promise<boolean> {
    for (const _ of lanes) {
      const lane = lanes.shift() as (typeof lanes)[number];
      lanes.push(lane);
      const job: Job | undefined = await lane.worker.getNextJob(randomUUID(), { block: false });
      if (!job) continue;
      const life = serveJob(job, lane.agent, station).catch((error) => {
        if (error instanceof Error && error.name === "ReplyError") complain(error);
        else faults.push(error);
      });
      active.set(
        job,
        life.finally(() => active.delete(job)),
      );
      return true;
    }
    return false;
  }

  for (const { worker } of lanes) worker.startStalledCheckTimer().catch(complain);
  while (!signal.aborted && faults.length === 0) {
    if (active.size === 0) cache.trim();
    const hasRoom = active.size < advert.slots && server.isSettled();
    if (hasRoom && (await unless(signal, takeOne()).catch(complain))) continue;
    await Promise.race([sleep(IDLE_MS), ...(hasRoom ? [] : active.values())]);
  }
  await Promise.all(active.values());
  if (outbox.unsent() > 0) {
    const results = counted(outbox.unsent(), "finished result");
    const enough = giveUp();
    warn(`waiting to deliver ${results} to ${server.shown}. Press Ctrl-C to stop and lose that work.`);
    while (outbox.unsent() > 0 && !enough.aborted) await sleep(IDLE_MS);
  }
  for (const timer of timers) clearInterval(timer);
  const leaving = [redis.del(KEYS.advert(station.id)), redis.srem(KEYS.workers, station.id)];
  await briefly(Promise.all([...leaving, ...lanes.map(({ worker }) => worker.close(true))]), BEAT_MS);
  if (faults.length > 0) throw faults[0];
}

/** Now and every beat, but never twice at once: commands would pile up while the server is away. */
function repeat(work: () => Promise<unknown>, onError: (error: unknown) => void): NodeJS.Timeout {
  let isBusy = false;
  const once = async (): Promise<void> => {
    if (isBusy) return;
    isBusy = true;
    await work().catch(onError);
    isBusy = false;
  };
  void once();
  return setInterval(once, BEAT_MS);
}
