import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { collectProblems, InputError, type Problem } from "../../input/error.ts";
import { compareText } from "../../input/hash.ts";
import { type Offer, readQueueFile } from "../../store/queue-file.ts";
import { type Advert, advertSchema, KEYS, parseReceived, queueName } from "./protocol.ts";
import { connect, untilAborted } from "./server.ts";

export interface FindOptions {
  url: string;
  out: string;
  /** With none, all that the workers offer. */
  names: string[];
  signal: AbortSignal;
  warn(message: string): void;
}

/** The workers that are alive. */
export async function readAdverts(redis: Redis): Promise<Advert[]> {
  const read = async (worker: string): Promise<Advert | undefined> => {
    const json = await redis.get(KEYS.advert(worker));
    if (json !== null) return collectProblems([], () => parseReceived(advertSchema, json, "an advert"));
    await redis.srem(KEYS.workers, worker);
    return undefined;
  };
  return (await Promise.all((await redis.smembers(KEYS.workers)).map(read))).flatMap((advert) => advert ?? []);
}

/** Waits until each agent is known, from a worker or from the folder's last run. `slots` is how many attempts their workers run at once. */
export async function findAgents({
  url,
  out,
  names,
  signal,
  warn,
}: FindOptions): Promise<{ agents: Offer[]; slots: number }> {
  const server = await connect(url, warn);
  const known = readQueueFile(out).agents;
  try {
    for (let said = ""; ; await sleep(250, undefined, { signal })) {
      const adverts = await untilAborted(signal, readAdverts(server.redis));
      const offered = [...new Set(adverts.flatMap(({ agents }) => agents.map(({ name }) => name)))];
      const all = [...new Set([...known.map(({ name }) => name), ...offered.sort(compareText)])];
      const wanted = names.length > 0 ? [...new Set(names)] : all;
      const missing = wanted.filter((name) => !all.includes(name));
      if (wanted.length > 0 && missing.length === 0) return chooseOffers(wanted, adverts, known, warn);
      const others = offered.length > 0 ? ` The workers there offer ${offered.join(", ")}.` : "";
      const message = `${waitingMessage(missing, server.shown)}${others}`;
      if (message !== said) warn(message);
      said = message;
    }
  } finally {
    server.close();
  }
}

export function waitingMessage(names: string[], shown: string): string {
  const what = names.length > 0 ? ` that offers ${names.map((name) => `"${name}"`).join(", ")}` : "";
  return `waiting for a worker${what} on ${shown}. Start one with "overclaim worker --queue URL".`;
}

/** Describes the workers that offer a different agent under this name. Undefined if there are none. */
export function describeConflicts(agent: Offer, adverts: Advert[]): string | undefined {
  const conflicts = adverts.flatMap(({ host, agents }) =>
    agents
      .filter((other) => other.name === agent.name && queueName(other) !== queueName(agent))
      .map((other) => `${host} has ${describeDifference(agent, other)}`),
  );
  return conflicts.length > 0 ? [...new Set(conflicts)].sort(compareText).join("; ") : undefined;
}

function describeDifference(agent: Offer, other: Offer): string {
  if (other.identity !== agent.identity) return "other settings or another program";
  if (other.version !== agent.version) return `version ${other.version}, not ${agent.version}`;
  return `--sandbox ${other.sandbox}, not ${agent.sandbox}`;
}

function chooseOffers(
  names: string[],
  adverts: Advert[],
  known: Offer[],
  warn: FindOptions["warn"],
): { agents: Offer[]; slots: number } {
  const problems: Problem[] = [];
  const agents = names.flatMap((name) => {
    const offers = adverts.flatMap((advert) => advert.agents.filter((agent) => agent.name === name));
    const before = known.find((agent) => agent.name === name);
    const same = before && offers.find((offer) => queueName(offer) === queueName(before));
    const agent = same ?? offers[0] ?? before;
    const conflicts = agent && !same && describeConflicts(agent, adverts);
    const remedy = "Make them alike, stop one, or give the agents different names.";
    if (conflicts) problems.push({ message: `the workers disagree about agent "${name}": ${conflicts}. ${remedy}` });
    if (agent?.sandbox === "none" && !agent.baseline) warn(`agent "${name}" runs with no sandbox on its workers.`);
    return agent ?? [];
  });
  if (problems.length > 0) throw new InputError(problems);
  const queues = new Set(agents.map(queueName));
  const useful = adverts.filter((advert) => advert.agents.some((agent) => queues.has(queueName(agent))));
  return { agents, slots: useful.reduce((sum, { slots }) => sum + slots, 0) };
}
