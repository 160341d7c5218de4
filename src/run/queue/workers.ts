import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { InputError, noting, type Problem } from "../../input/error.ts";
import { compareText } from "../../input/hash.ts";
import { type Offer, readQueueFile } from "../../store/queue-file.ts";
import { type Advert, advertSchema, KEYS, queueOf, received } from "./protocol.ts";
import { connect, unless } from "./server.ts";

export interface Search {
  url: string;
  out: string;
  /** With none, all that the workers offer. */
  names: string[];
  signal: AbortSignal;
  warn(message: string): void;
}

/** The workers that are alive. */
export async function advertsOn(redis: Redis): Promise<Advert[]> {
  const read = async (worker: string): Promise<Advert | undefined> => {
    const json = await redis.get(KEYS.advert(worker));
    if (json !== null) return noting([], () => received(advertSchema, json, "an advert"));
    await redis.srem(KEYS.workers, worker);
    return undefined;
  };
  return (await Promise.all((await redis.smembers(KEYS.workers)).map(read))).flatMap((advert) => advert ?? []);
}

/** Waits until each agent is known, from a worker or from the folder's last run. `slots` counts their workers' room. */
export async function findAgents({
  url,
  out,
  names,
  signal,
  warn,
}: Search): Promise<{ agents: Offer[]; slots: number }> {
  const server = await connect(url, warn);
  const known = readQueueFile(out).agents;
  try {
    for (let said = ""; ; await sleep(250, undefined, { signal })) {
      const adverts = await unless(signal, advertsOn(server.redis));
      const offered = [...new Set(adverts.flatMap(({ agents }) => agents.map(({ name }) => name)))];
      const all = [...new Set([...known.map(({ name }) => name), ...offered.sort(compareText)])];
      const wanted = names.length > 0 ? [...new Set(names)] : all;
      const missing = wanted.filter((name) => !all.includes(name));
      if (wanted.length > 0 && missing.length === 0) return chosen(wanted, adverts, known, warn);
      const others = offered.length > 0 ? ` The workers there offer ${offered.join(", ")}.` : "";
      const message = `${waitingFor(missing, server.shown)}${others}`;
      if (message !== said) warn(message);
      said = message;
    }
  } finally {
    server.close();
  }
}

export function waitingFor(names: string[], shown: string): string {
  const what = names.length > 0 ? ` that offers ${names.map((name) => `"${name}"`).join(", ")}` : "";
  return `waiting for a worker${what} on ${shown}. Start one with "overclaim worker --queue URL".`;
}

/** Says what sets the workers apart that offer another agent by this name. Undefined if there are none. */
export function rivalsOf(agent: Offer, adverts: Advert[]): string | undefined {
  const rivals = adverts.flatMap(({ host, agents }) =>
    agents
      .filter((other) => other.name === agent.name && queueOf(other) !== queueOf(agent))
      .map((other) => `${host} has ${differenceOf(agent, other)}`),
  );
  return rivals.length > 0 ? [...new Set(rivals)].sort(compareText).join("; ") : undefined;
}

function differenceOf(agent: Offer, other: Offer): string {
  if (other.identity !== agent.identity) return "other settings or another program";
  if (other.version !== agent.version) return `version ${other.version}, not ${agent.version}`;
  return `--sandbox ${other.sandbox}, not ${agent.sandbox}`;
}

function chosen(names: string[], adverts: Advert[], known: Offer[], warn: Search["warn"]) {
  const problems: Problem[] = [];
  const agents = names.flatMap((name) => {
    const offers = adverts.flatMap((advert) => advert.agents.filter((agent) => agent.name === name));
    const before = known.find((agent) => agent.name === name);
    const same = before && offers.find((offer) => queueOf(offer) === queueOf(before));
    const agent = same ?? offers[0] ?? before;
    const rivals = agent && !same && rivalsOf(agent, adverts);
    const remedy = "Make them alike, stop one, or give the agents different names.";
    if (rivals) problems.push({ message: `the workers disagree about agent "${name}": ${rivals}. ${remedy}` });
    if (agent?.sandbox === "none" && !agent.baseline) warn(`agent "${name}" runs with no sandbox on its workers.`);
    return agent ?? [];
  });
  if (problems.length > 0) throw new InputError(problems);
  const queues = new Set(agents.map(queueOf));
  const useful = adverts.filter((advert) => advert.agents.some((agent) => queues.has(queueOf(agent))));
  return { agents, slots: useful.reduce((sum, { slots }) => sum + slots, 0) };
}
