import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentStoppedError } from "../../agent/watch.ts";
import { InputError, messageOf } from "../../input/error.ts";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import type { Round } from "../../store/attempt-record.ts";
import { attemptName, finishedTries, readAttempt } from "../../store/attempts.ts";
import { type Offer, readQueueFile, writeQueueFile } from "../../store/queue-file.ts";
import { findEntry, findGeneration, type PlanEntry } from "../../store/run-file.ts";
import type { Dispatcher, RoundRequest } from "../dispatcher.ts";
import { DEFAULTS } from "../options.ts";
import { KEYS, MANIFEST, manifestSchema, parseReceived, queueName } from "./protocol.ts";
import { fetchResult } from "./results.ts";
import { openSemaphore } from "./semaphore.ts";
import { openSentJobs, type SentJob } from "./sent-jobs.ts";
import { connect, type Server, tryBriefly, untilAborted } from "./server.ts";
import { describeConflicts, readAdverts, waitingMessage } from "./workers.ts";
import { openSender } from "./workspaces.ts";

const POLL_MS = 250;
const POLLS_PER_CHECK = 8;
const MAX_BROKEN = 3;

export interface QueueOptions {
  url: string;
  out: string;
  plan: PlanEntry[];
  agents: Offer[];
  warn(message: string): void;
}

/** Sends each round to a worker, and waits for its result. Closing withdraws the jobs that no worker has begun. */
export async function openQueueDispatcher({ url, out, plan, agents, warn }: QueueOptions): Promise<Dispatcher> {
  const { token, agents: before } = readQueueFile(out);
  const others = before.filter(({ name }) => !agents.some((agent) => agent.name === name));
  writeQueueFile(out, { token, agents: [...others, ...agents] });
  const run = hashOf(token + realpathSync(out));
  const server = await connect(url, warn);
  const { redis } = server;
  const [jobs, sender] = [openSentJobs(redis, run), openSender(redis, run)];
  const sentByAttempt = new Map<string, SentJob[]>();
  // Tests and probes have time limits, so no more attempts are checked at once than in a local run.
  const checking = openSemaphore(DEFAULTS.concurrency);
  const awaited = new Set<SentJob>();
  const watch = watchWorkers(server, agents, awaited, warn);

  const isNoLongerNeeded = ({ slot }: SentJob): boolean => {
    const planned = findEntry(plan, slot);
    if (!planned || findGeneration(planned, slot.trial) !== slot.generation) return true;
    return readAttempt(out, slot).state !== "pending";
  };
  const cleanUpJobs = async (): Promise<void> => {
    await Promise.all(
      (await jobs.entries()).map((entry) => (isNoLongerNeeded(entry) ? jobs.acknowledge : jobs.withdraw)(entry)),
    );
  };
  // A run that was killed may have left jobs that this one does not want.
  await tryBriefly(cleanUpJobs());

  async function receiveResult(entry: SentJob, json: string, dir: string): Promise<Round | undefined> {
    const name = attemptName(entry.slot);
    try {
      const manifest = parseReceived(manifestSchema, json, `the result of ${name}`);
      if (manifest.state === "refused")
        throw new InputError(`the worker on ${manifest.host} could not run ${name}: ${manifest.message}`);
      return (await fetchResult(redis, entry.id, manifest, dir)) ? manifest.round : undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      await jobs.acknowledge(entry);
      throw new AgentStoppedError(
        `${error.message}\nIt stays pending. Mend or stop that worker, and repeat the command.`,
      );
    }
  }

  async function submitAndWait(
    entry: SentJob,
    request: RoundRequest,
    dir: string,
    signal: AbortSignal,
  ): Promise<Round> {
    const { agent, prompt, seed, timeoutSeconds, snapshot } = request;
    const submit = async (): Promise<void> => {
      const workspace = await sender.send(snapshot);
      signal.throwIfAborted();
      await jobs.add(entry, {
        run,
        attempt: attemptName(entry.slot),
        agent,
        prompt,
        seed,
        timeoutSeconds,
        ...workspace,
      });
    };
    await submit();
    for (let polls = 1, broken = 0; broken < MAX_BROKEN; polls++) {
      const json = await redis.hget(KEYS.result(entry.id), MANIFEST);
      signal.throwIfAborted();
      if (json !== null) {
        const round = await receiveResult(entry, json, dir);
        if (round) return round;
        // The result arrived damaged. Without its manifest, the worker sends its copy again.
        await redis.hdel(KEYS.result(entry.id), MANIFEST);
        [polls, broken] = [1, broken + 1];
      } else if (polls % POLLS_PER_CHECK === 0 && !(await jobs.has(entry)) && server.isSettled()) {
        sender.forget();
        await submit();
      }
      await sleep(POLL_MS, undefined, { signal });
    }
    throw new InputError(`the result of ${attemptName(entry.slot)} keeps arriving damaged. Check ${server.shown}.`);
  }

  return {
    isQueue: true,
    async runRound(request, dir, signal, slot) {
      const agent = agents.find(({ name }) => name === request.agent);
      if (!agent) throw new Error(`there is no agent "${request.agent}" on the queue`);
      // What was asked is part of the id, so a result is never taken for the answer to something else.
      const asked = [agent.identity, request.snapshot.hash, request.prompt, request.seed];
      const id = hashOf(canonicalJson([run, relative(out, dir), slot.generation, finishedTries(out, slot), asked]));
      const entry = { id, queue: queueName(agent), slot };
      sentByAttempt.set(attemptName(slot), [...(sentByAttempt.get(attemptName(slot)) ?? []), entry]);
      awaited.add(entry);
      checking.release(attemptName(slot));
      try {
        const round = await untilAborted(signal, submitAndWait(entry, request, dir, signal));
        awaited.delete(entry);
        await untilAborted(signal, checking.acquire(attemptName(slot)));
        return round;
      } catch (error) {
        if (!(error instanceof Error) || error.name !== "ReplyError") throw error;
        throw new InputError(`the queue at ${server.shown} refused a command: ${messageOf(error)}`);
      } finally {
        awaited.delete(entry);
      }
    },
    // Once the attempt is stored, the server and the worker may drop its results.
    release(slot, isStored) {
      checking.release(attemptName(slot));
      // Whatever fails here is cleaned up on closing.
      for (const entry of (isStored && sentByAttempt.get(attemptName(slot))) || [])
        jobs.acknowledge(entry).catch(() => undefined);
      sentByAttempt.delete(attemptName(slot));
    },
    async close() {
      clearInterval(watch);
      await tryBriefly(cleanUpJobs().then(jobs.removeUnusedFiles));
      server.close();
    },
  };
}

/** Says when an agent's jobs have no worker, and when a worker is passed over. */
function watchWorkers(server: Server, agents: Offer[], awaited: Set<SentJob>, warn: (message: string) => void) {
  let said = new Set<string>();
  const check = async (): Promise<void> => {
    const adverts = await readAdverts(server.redis);
    const served = new Set(adverts.flatMap((advert) => advert.agents.map(queueName)));
    const unserved = new Set([...awaited].map(({ queue }) => queue).filter((queue) => !served.has(queue)));
    const messages = agents.flatMap((agent) => {
      const conflicts = describeConflicts(agent, adverts);
      return [
        ...(conflicts ? [`a worker whose agent "${agent.name}" differs gets none of its jobs: ${conflicts}.`] : []),
        ...(unserved.has(queueName(agent)) ? [waitingMessage([agent.name], server.shown)] : []),
      ];
    });
    if (!server.isSettled()) return;
    for (const message of messages) if (!said.has(message)) warn(message);
    said = new Set(messages);
  };
  return setInterval(() => server.isSettled() && check().catch(() => undefined), 2000);
}
