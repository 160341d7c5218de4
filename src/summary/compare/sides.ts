import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../input/error.ts";
import { nearest } from "../../input/nearest.ts";
import { RUN_FILE, type RunFile, readRun, type StoredTask } from "../../store/run-file.ts";
import { describeChanges } from "../../task/contents.ts";
import type { Pair, Pairing } from "./types.ts";

/** One argument of `compare`: a folder, and those of its agents that are meant. */
export interface Side {
  out: string;
  run: RunFile;
  agents: string[];
}

/** Reads `DIR` or `DIR:agent`. Both parts may hold colons, so what is on disk decides where to split. */
export function readSide(given: string): Side {
  const whole = /^(summary|run)\.json$/.test(basename(given)) && existsSync(given) ? dirname(given) : given;
  const splits = [...given.matchAll(/(?<=.):/g)].map(({ index }) => ({
    out: given.slice(0, index),
    agent: given.slice(index + 1),
  }));
  const found = holdsRun(whole) ? [] : splits.filter(({ out }) => holdsRun(out));
  const candidates = found.map((split) => ({ ...split, run: readRun(split.out) }));
  const meant = candidates.find(({ run, agent }) => namesIn(run).includes(agent));
  if (meant) return { out: meant.out, run: meant.run, agents: [meant.agent] };
  const missed = candidates.at(-1);
  if (missed) {
    const names = namesIn(missed.run);
    const near = nearest(missed.agent, names);
    const remedy = near ? `Did you mean ${near}?` : `Its agents are: ${names.join(", ")}.`;
    throw new InputError({ file: missed.out, message: `holds no agent "${missed.agent}". ${remedy}` });
  }
  const out = [whole, ...splits.map((split) => split.out)].find((path) => existsSync(path)) ?? splits[0]?.out ?? whole;
  const run = readRun(out);
  return { out, run, agents: namesIn(run) };
}

/** Agents pair by name, unless each side has only one. */
export function pairAgents(a: Side, b: Side): [a: string, b: string][] {
  const [onlyA, onlyB] = [a, b].map(({ agents }) => (agents.length === 1 ? agents[0] : undefined));
  if (onlyA !== undefined && onlyB !== undefined) return [[onlyA, onlyB]];
  const shared = a.agents.filter((name) => b.agents.includes(name));
  if (shared.length > 0) return shared.map((name) => [name, name]);
  const list = ({ out, agents }: Side): string => `${out} (${agents.join(", ") || "no agents"})`;
  throw new InputError(`${list(a)} and ${list(b)} have no agent in common. Name one on each side, as DIR:agent.`);
}

/** The tasks that an agent was given, control and feedback arms aside. */
export function plannedTasks({ run }: Pick<Side, "run">, agent: string): StoredTask[] {
  const planned = run.plan.filter((one) => one.agent === agent && one.arm === "" && one.trials > 0);
  return run.tasks.filter(({ id }) => planned.some(({ task }) => task === id));
}

export function pairTasks(a: StoredTask[], b: StoredTask[]): Pairing {
  const onlyB = b.map(({ id }) => id).filter((id) => !a.some((task) => task.id === id));
  const pairing: Pairing = { paired: [], contentDiffers: [], keyDiffers: [], onlyA: [], onlyB };
  for (const { id, kind, hash, key } of a) {
    const other = b.find((task) => task.id === id);
    if (!other) pairing.onlyA.push(id);
    else if (other.hash !== hash || other.kind !== kind) pairing.contentDiffers.push(id);
    else {
      pairing.paired.push(id);
      if (other.key !== key) pairing.keyDiffers.push(id);
    }
  }
  return pairing;
}

export function listTaskChanges(a: Side, b: Side, tasks: string[]): Pair["changes"] {
  return tasks.map((task) => {
    const [before, now] = [a, b].map(({ run }) => run.tasks.find(({ id }) => id === task)?.contents);
    return { task, detail: describeChanges(before, now) };
  });
}

function holdsRun(out: string): boolean {
  return existsSync(join(out, RUN_FILE));
}

function namesIn(run: RunFile): string[] {
  return run.agents.map(({ name }) => name);
}
