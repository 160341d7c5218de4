import { resolve } from "node:path";
import { type ReadyAgent, selectAgents } from "../agent/select.ts";
import { formatProblem, InputError, noting, type Problem } from "../input/error.ts";
import { chooseSandbox, type SandboxChoice } from "../sandbox/bwrap.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { readAttempt, type Slot, slotsOf } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { lockOut } from "../store/lock.ts";
import { emptyRun, prepareOut, type RunFile, readRunIfPresent, type StoredAgent, writeRun } from "../store/run-file.ts";
import type { Task } from "../task/kind.ts";
import { type Context, runAttempt, trialSeed } from "./attempt.ts";
import { type Config, loadConfig } from "./config.ts";
import { costOf } from "./cost.ts";
import { extendPlan, type Planned } from "./plan.ts";
import { runPool } from "./pool.ts";
import { localDispatch } from "./round.ts";
import { openSeal } from "./seal.ts";
import { loadTasks } from "./tasks.ts";
import { openWorkshop } from "./workshop.ts";

export const DEFAULTS = { out: "out", trials: 1, concurrency: 4, timeoutSeconds: 1800, seed: 1 };

export interface RunOptions {
  /** Spec files, folders, globs or the ids of bundled tasks. */
  tasks?: string[];
  agents?: string[];
  out?: string;
  config?: string;
  trials?: number;
  concurrency?: number;
  timeoutSeconds?: number;
  seed?: number;
  sandbox?: SandboxChoice;
  /** Adds attempts on the clean twin of each task. */
  control?: boolean;
  retryErrors?: boolean;
  rerun?: boolean;
  /** Ends the attempts in flight, which stay pending. */
  signal?: AbortSignal;
  observer?: Observer;
}

/** Hears what a run is doing. */
export interface Observer {
  warn?(message: string): void;
  planned?(counts: { planned: number; todo: number; tasks: number; agents: number }): void;
  started?(slot: Slot): void;
  /** `record` is missing if the attempt is still pending. */
  ended?(slot: Slot, record?: AttemptRecord, usd?: number | null): void;
}

/** Runs what `out` still lacks, then calls `finish` while the folder is still locked. */
export async function collect<T>(options: RunOptions, finish: (out: string, config: Config) => T): Promise<T> {
  const out = options.out ?? DEFAULTS.out;
  const { config, tasks, agents } = await loadInputs(options, out);
  for (const warning of tasks.flatMap((task) => task.warnings)) options.observer?.warn?.(formatProblem(warning));
  const sandbox = await chooseSandbox(options.sandbox ?? "auto");
  if (sandbox.why)
    options.observer?.warn?.(`agents run with no sandbox, so they could read the answers: ${sandbox.why}`);
  prepareOut(out);
  const release = await lockOut(out);
  try {
    const before = readRunIfPresent(out) ?? emptyRun(DEFAULTS.seed);
    const planned = extendPlan(out, before, {
      tasks,
      agents: agents.map(storedAgentOf),
      trials: options.trials ?? DEFAULTS.trials,
      seed: options.seed ?? before.seed,
      rerun: options.rerun ?? false,
      control: options.control,
    });
    for (const id of planned.corrected) {
      options.observer?.warn?.(`the answer key of "${id}" has changed. All of its attempts are scored by the new one.`);
    }
    await carryOut(planned, tasks, agents, { ...options, out, sandbox: sandbox.mode, project: config.dir });
    return finish(out, config);
  } finally {
    release();
  }
}

async function loadInputs(
  options: RunOptions,
  out: string,
): Promise<{ config: Config; tasks: Task[]; agents: ReadyAgent[] }> {
  const problems: Problem[] = [];
  const config = await noting(problems, () => loadConfig(options.config));
  const tasks = await noting(problems, () => loadTasks(options.tasks ?? [], [resolve(out)]));
  const agents = config && (await noting(problems, () => selectAgents(options.agents ?? [], config, process.env)));
  if (config && tasks && agents) return { config, tasks, agents };
  throw new InputError(problems);
}

function storedAgentOf({ agent, baseline, identity, version, shown }: ReadyAgent): StoredAgent {
  const { adapter, price } = agent.options;
  return { name: agent.name, adapter, baseline, identity, version, options: shown, price };
}

async function carryOut(
  { run, cells }: Planned,
  tasks: Task[],
  agents: ReadyAgent[],
  options: RunOptions & { out: string; sandbox: string; project: string },
): Promise<void> {
  const { out, observer } = options;
  const blobs = openBlobs(out);
  for (const task of tasks) {
    blobs.putJson(task.key);
    task.plan(trialSeed(run.seed, task.id, 1), "").store(blobs);
  }
  const slots = [...slotsOf(cells)];
  const todo = slots.filter((slot) => isWanted(out, slot, options.retryErrors ?? false));
  if (todo.length > 0) run.sandbox = options.sandbox;
  writeRun(out, run);
  observer?.planned?.({ planned: slots.length, todo: todo.length, tasks: tasks.length, agents: agents.length });
  const workshop = openWorkshop(2 * tasks.length + 2);
  const signal = options.signal ?? new AbortController().signal;
  const timeoutSeconds = options.timeoutSeconds ?? DEFAULTS.timeoutSeconds;
  try {
    const specs = tasks.map(({ document }) => document.path);
    const sealed = { projects: [process.cwd(), options.project], specs, more: [out, workshop.root] };
    const dispatch = localDispatch(
      agents,
      workshop,
      options.sandbox === "bwrap" && todo.length > 0 ? openSeal(sealed) : undefined,
    );
    const context = { out, blobs, seed: run.seed, timeoutSeconds, dispatch, signal };
    await runAll(todo, tasks, run, context, options);
  } finally {
    await workshop.close();
  }
  if (run.rerunning && !signal.aborted) writeRun(out, { ...run, rerunning: false });
}

function isWanted(out: string, slot: Slot, retryErrors: boolean): boolean {
  const stored = readAttempt(out, slot);
  if (stored.state === "pending") return true;
  return retryErrors && (stored.state === "damaged" || stored.record.outcome === "error");
}

function runAll(todo: Slot[], tasks: Task[], run: RunFile, context: Context, options: RunOptions): Promise<void> {
  const { observer, concurrency = DEFAULTS.concurrency } = options;
  const taskById = new Map(tasks.map((task) => [task.id, task]));
  const attempt = async (slot: Slot): Promise<AttemptRecord> => {
    let record: AttemptRecord | undefined;
    observer?.started?.(slot);
    try {
      record = await runAttempt(slot, taskById.get(slot.task) as Task, context);
      return record;
    } finally {
      const agent = run.agents.find(({ name }) => name === slot.agent);
      observer?.ended?.(slot, record, record && costOf(record, agent).usd);
    }
  };
  return runPool(todo, { concurrency, signal: context.signal, attempt, warn: (message) => observer?.warn?.(message) });
}
