import { deriveSeed } from "../stats/random.ts";
import { findEntry, type PlanEntry, type RunFile } from "./run-file.ts";

/** Every agent and arm gets the same seed in a trial, so that their attempts can be compared in pairs. */
export function findTrialSeed(run: RunFile, task: string, trial: number): number {
  const stored = run.tasks.find(({ id }) => id === task)?.seeds ?? [];
  const own = stored[trial - 1];
  if (own !== undefined) return own;
  let seed = deriveSeed(run.seed, task, trial);
  while (stored.includes(seed)) seed = deriveSeed(seed);
  return seed;
}

/** The numbers of the trials that an entry plans, in order. */
export function listTrials({ trials, absent }: PlanEntry): number[] {
  const skipped = new Set(absent);
  return Array.from({ length: trials }, (_, index) => index + 1).filter((trial) => !skipped.has(trial));
}

export function setTrials(entry: PlanEntry, trials: number[]): void {
  const planned = new Set(trials);
  entry.trials = trials.reduce((last, trial) => Math.max(last, trial), 0);
  const absent = listTrials({ ...entry, absent: [] }).filter((trial) => !planned.has(trial));
  entry.absent = absent.length > 0 ? absent : undefined;
}

/**
 * Makes an entry plan at least `count` trials. It takes those of the agent's main arm first, and then the first ones
 * whose seed it does not have yet, which pairs it with the other agents.
 */
export function addTrials(run: RunFile, entry: PlanEntry, count: number): void {
  if (!run.tasks.find(({ id }) => id === entry.task)?.seeds && !run.plan.some(({ absent }) => absent)) {
    entry.trials = Math.max(entry.trials, count);
    return;
  }
  const main = findEntry(run.plan, { ...entry, arm: "" });
  const trials = new Set(listTrials(entry));
  for (const trial of main ? listTrials(main) : []) if (trials.size < count) trials.add(trial);
  const seeds = new Set([...trials].map((trial) => findTrialSeed(run, entry.task, trial)));
  for (let trial = 1; trials.size < count; trial++) {
    const seed = findTrialSeed(run, entry.task, trial);
    if (!seeds.has(seed)) trials.add(trial);
    seeds.add(seed);
  }
  setTrials(entry, [...trials]);
}
