import type { Config } from "../config/config.ts";
import type { Task } from "../kinds/task.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { readAttempt, type Slot, slotsOf } from "../store/attempts.ts";
import { openBlobs } from "../store/blobs.ts";
import { costOf } from "../store/cost.ts";
import { lockOut } from "../store/lock.ts";
import { emptyRun, prepareOut, readRunIfPresent, writeRun } from "../store/run-file.ts";
import { type Context, runAttempt, trialSeed } from "./attempt.ts";
import { openBudget } from "./budget.ts";
import { openVenue } from "./dispatcher.ts";
import { type Inputs, loadInputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { extendPlan, type Planned } from "./plan.ts";
import { runPool } from "./pool.ts";

/** Runs what `out` still lacks, then calls `finish` while the folder is still locked. */
export async function collect<T>(options: RunOptions, finish: (out: string, config: Config) => T): Promise<T> {
  const out = options.out ?? DEFAULTS.out;
  const inputs = await loadInputs(options, out);
  prepareOut(out);
  const release = await lockOut(out);
  try {
    const planned = planRun(out, inputs, options);
    for (const id of planned.corrected) {
      options.observer?.warn?.(`the answer key of "${id}" has changed. All of its attempts are scored by the new one.`);
    }
    await carryOut(out, planned, inputs, options);
    return finish(out, inputs.config);
  } finally {
    release();
  }
}

export function planRun(out: string, inputs: Inputs, options: RunOptions): Planned {
  const before = readRunIfPresent(out) ?? emptyRun(DEFAULTS.seed);
  return extendPlan(out, before, {
    tasks: inputs.tasks,
    agents: inputs.agents,
    setup: inputs.setup,
    trials: options.trials ?? DEFAULTS.trials,
    seed: options.seed ?? before.seed,
    rerun: options.rerun ?? false,
  });
}

async function carryOut(out: string, { run, cells }: Planned, inputs: Inputs, options: RunOptions): Promise<void> {
  const { tasks, agents, setup, queue } = inputs;
  const blobs = openBlobs(out);
  for (const task of tasks) {
    blobs.putJson(task.key);
    task.plan(trialSeed(run.seed, task.id, 1), "").store(blobs);
  }
  const slots = [...slotsOf(cells)];
  const todo = slots.filter((slot) => isWanted(out, slot, options));
  if (todo.length > 0) run.sandbox = queue?.sandbox ?? setup.sandbox;
  writeRun(out, run);
  options.observer?.planned?.({ planned: slots.length, todo: todo.length, tasks: tasks.length, agents: agents.length });
  const signal = options.signal ?? new AbortController().signal;
  const timeoutSeconds = options.timeoutSeconds ?? DEFAULTS.timeoutSeconds;
  const concurrency = options.concurrency ?? queue?.concurrency;
  const { close, ...venue } = await openVenue(out, run, inputs, todo.length > 0, options);
  try {
    await runAll(
      todo,
      tasks,
      { out, run, blobs, setup, timeoutSeconds, ...venue, signal, running: new Map() },
      { ...options, concurrency },
    );
  } finally {
    await close();
  }
  if (run.rerunning && !signal.aborted) writeRun(out, { ...run, rerunning: false });
}

export function isWanted(out: string, slot: Slot, { retryErrors = false }: RunOptions): boolean {
  const stored = readAttempt(out, slot);
  if (stored.state === "pending") return true;
  return retryErrors && (stored.state === "damaged" || stored.record.outcome === "error");
}

function runAll(todo: Slot[], tasks: Task[], context: Context, options: RunOptions): Promise<void> {
  const { observer, concurrency = DEFAULTS.concurrency } = options;
  const taskById = new Map(tasks.map((task) => [task.id, task]));
  const warn = (message: string): void => observer?.warn?.(message);
  const { mayStart, charge } = openBudget(options.maxCost, context.out, context.run, todo, warn);
  const attempt = async (slot: Slot): Promise<AttemptRecord | undefined> => {
    let record: AttemptRecord | undefined;
    observer?.started?.(slot);
    try {
      record = await runAttempt(slot, taskById.get(slot.task) as Task, context);
      return record;
    } finally {
      context.ended?.(slot, record !== undefined);
      const agent = context.run.agents.find(({ name }) => name === slot.agent);
      const usd = record && costOf(record, agent).usd;
      observer?.ended?.(slot, record, usd);
      if (usd !== undefined) charge(slot.agent, usd);
    }
  };
  return runPool(todo, { concurrency, signal: context.signal, attempt, mayStart, warn });
}
