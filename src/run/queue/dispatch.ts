import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../../input/error.ts";
import { canonicalJson, hashOf } from "../../input/hash.ts";
import type { Round } from "../../store/attempt-record.ts";
import { attemptName, finishedTries, readAttempt, type Slot } from "../../store/attempts.ts";
import { type Offer, readQueueFile, writeQueueFile } from "../../store/queue-file.ts";
import type { Cell } from "../../store/run-file.ts";
import { DEFAULTS } from "../options.ts";
import type { Dispatch, Request } from "../round.ts";
import { type Entry, openLedger } from "./ledger.ts";
import { KEYS, MANIFEST, manifestSchema, queueOf, received } from "./protocol.ts";
import { fetchResult } from "./results.ts";
import { openTurns } from "./semaphore.ts";
import { briefly, connect, type Server, unless } from "./server.ts";
import { advertsOn, rivalsOf, waitingFor } from "./workers.ts";
import { openSender } from "./workspaces.ts";

const POLL_MS = 250;
const POLLS_PER_CHECK = 8;
const MAX_BROKEN = 3;

export interface Remote {
  dispatch: Dispatch;
  /** Once the attempt is stored, the server and the worker may drop its results. */
  ended(slot: Slot, isStored: boolean): void;
  /** Withdraws the jobs that no worker has begun. */
  close(): Promise<void>;
}

export interface RemoteOptions {
  url: string;
  out: string;
  plan: Cell[];
  agents: Offer[];
  warn(message: string): void;
}

/** Has requests carried out by workers. */
export async function queueDispatch({ url, out, plan, agents, warn }: RemoteOptions): Promise<Remote> {
  const { token, agents: before } = readQueueFile(out);
  const others = before.filter(({ name }) => !agents.some((agent) => agent.name === name));
  writeQueueFile(out, { token, agents: [...others, ...agents] });
  const run = hashOf(token + realpathSync(out));
  const server = await connect(url, warn);
  const { redis } = server;
  const [ledger, sender] = [openLedger(redis, run), openSender(redis, run)];
  const sent = new Map<string, Entry[]>();
  // Tests and probes have time limits, so no more attempts are checked at once than in a local run.
  const turns = openTurns(DEFAULTS.concurrency);
  const awaited = new Set<Entry>();
  const watch = watchWorkers(server, agents, awaited, warn);

  const isOver = ({ slot }: Entry): boolean => {
    const cell = plan.find(({ task, agent, arm }) => task === slot.task && agent === slot.agent && arm === slot.arm);
    return cell?.generation !== slot.generation || readAttempt(out, slot).state !== "pending";
  };
  const sweep = async (): Promise<void> => {
    await Promise.all(
      (await ledger.entries()).map((entry) => (isOver(entry) ? ledger.settle : ledger.withdraw)(entry)),
    );
  };
  // A run that was killed may have left jobs that this one does not want.
  await briefly(sweep());

  async function take(entry: Entry, json: string, dir: string): Promise<Round | undefined> {
    const name = attemptName(entry.slot);
    try {
      const manifest = received(manifestSchema, json, `the result of ${name}`);
      if (manifest.state === "refused")
        throw new InputError(`the worker on ${manifest.host} could not run ${name}: ${manifest.message}`);
      return (await fetchResult(redis, entry.id, manifest, dir)) ? manifest.round : undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      await ledger.settle(entry);
      throw new InputError(`${error.message}\nIt stays pending. Mend or stop that worker, and repeat the command.`);
    }
  }

  async function follow(entry: Entry, request: Request, dir: string, signal: AbortSignal): Promise<Round> {
    const { agent, prompt, seed, timeoutSeconds, snapshot } = request;
    const submit = async (): Promise<void> => {
      const listing = await sender.send(snapshot);
      signal.throwIfAborted();
      await ledger.add(entry, { run, attempt: attemptName(entry.slot), agent, prompt, seed, timeoutSeconds, listing });
    };
    await submit();
    for (let polls = 1, broken = 0; broken < MAX_BROKEN; polls++) {
      const json = await redis.hget(KEYS.result(entry.id), MANIFEST);
      signal.throwIfAborted();
      if (json !== null) {
        const round = await take(entry, json, dir);
        if (round) return round;
        // The worker then sends its copy again.
        await redis.hdel(KEYS.result(entry.id), MANIFEST);
        [polls, broken] = [1, broken + 1];
      } else if (polls % POLLS_PER_CHECK === 0 && !(await ledger.has(entry)) && server.isSettled()) {
        sender.forget();
        await submit();
      }
      await sleep(POLL_MS, undefined, { signal });
    }
    throw new InputError(`the result of ${attemptName(entry.slot)} keeps arriving damaged. Check ${server.shown}.`);
  }

  return {
    async dispatch(request, dir, signal, slot) {
      const agent = agents.find(({ name }) => name === request.agent);
      if (!agent || !slot) throw new Error(`there is no agent "${request.agent}" on the queue`);
      // What was asked is part of the id, so a result is never taken for the answer to something else.
      const asked = [agent.identity, request.snapshot.hash, request.prompt, request.seed];
      const id = hashOf(canonicalJson([run, relative(out, dir), slot.generation, finishedTries(out, slot), asked]));
      const entry = { id, queue: queueOf(agent), slot };
      sent.set(attemptName(slot), [...(sent.get(attemptName(slot)) ?? []), entry]);
      awaited.add(entry);
      turns.end(attemptName(slot));
      try {
        const round = await unless(signal, follow(entry, request, dir, signal));
        awaited.delete(entry);
        await unless(signal, turns.take(attemptName(slot)));
        return round;
      } catch (error) {
        if (!(error instanceof Error) || error.name !== "ReplyError") throw error;
        throw new InputError(`the queue at ${server.shown} refused a command: ${messageOf(error)}`);
      } finally {
        awaited.delete(entry);
      }
    },
    ended(slot, isStored) {
      turns.end(attemptName(slot));
      // What fails here is swept up on closing.
      for (const entry of (isStored && sent.get(attemptName(slot))) || []) ledger.settle(entry).catch(() => undefined);
      sent.delete(attemptName(slot));
    },
    async close() {
      clearInterval(watch);
      await briefly(sweep().then(ledger.tidy));
      server.close();
    },
  };
}

/** Says when an agent's jobs have no worker, and when a worker is passed over. */
function watchWorkers(server: Server, agents: Offer[], awaited: Set<Entry>, warn: (message: string) => void) {
  let said = new Set<string>();
  const look = async (): Promise<void> => {
    const adverts = await advertsOn(server.redis);
    const served = new Set(adverts.flatMap((advert) => advert.agents.map(queueOf)));
    const unserved = new Set([...awaited].map(({ queue }) => queue).filter((queue) => !served.has(queue)));
    const messages = agents.flatMap((agent) => {
      const rivals = rivalsOf(agent, adverts);
      return [
        ...(rivals ? [`a worker whose agent "${agent.name}" differs gets none of its jobs: ${rivals}.`] : []),
        ...(unserved.has(queueOf(agent)) ? [waitingFor([agent.name], server.shown)] : []),
      ];
    });
    if (!server.isSettled()) return;
    for (const message of messages) if (!said.has(message)) warn(message);
    said = new Set(messages);
  };
  return setInterval(() => server.isSettled() && look().catch(() => undefined), 2000);
}
