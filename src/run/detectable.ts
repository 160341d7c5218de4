import { kinds } from "../kinds/index.ts";
import { ALPHA, countTrialsNeeded, TARGET } from "../stats/difference.ts";
import { findDetectableDifference } from "../stats/power.ts";
import { sum } from "../stats/sum.ts";
import type { PlanEntry } from "../store/run-file.ts";
import { listTrials } from "../store/trials.ts";

/** What `compare` could show between two agents that each ran the planned tasks of one kind. */
export interface Detectable {
  kind: string;
  tasks: number;
  /** The fewest that are planned for any of those tasks. */
  trials: number;
  /** The smallest difference in a rate that is detected with the chance `power`. Null if none is. */
  difference: number | null;
  power: number;
  /** The level of significance, before it is divided among the `comparisons`. */
  alpha: number;
  /** How many rates `compare` tests for one pair of agents, over all planned kinds. */
  comparisons: number;
  /** The fewest trials of each task at which any result could be significant. */
  leastTrials: number;
}

/** As in `compare`, only the main arm counts. */
export function listDetectable(tasks: { id: string; kind: string }[], entries: PlanEntry[]): Detectable[] {
  const rows = entries.map((entry) => ({ ...entry, planned: listTrials(entry).length }));
  const planned = kinds.flatMap(({ name, compare }) => {
    const ids = new Set(tasks.filter(({ kind }) => kind === name).map(({ id }) => id));
    const own = rows.filter(({ task, arm, planned }) => arm === "" && planned > 0 && ids.has(task));
    return own.length > 0 && compare.length > 0 ? { kind: name, own, rates: compare.length } : [];
  });
  const comparisons = sum(planned.map(({ rates }) => rates));
  return planned.map(({ kind, own }) => {
    const size = {
      tasks: new Set(own.map(({ task }) => task)).size,
      trials: own.reduce((least, row) => Math.min(least, row.planned), Number.POSITIVE_INFINITY),
    };
    const difference = findDetectableDifference({ ...size, alpha: ALPHA / comparisons }, TARGET.power);
    const { leastTrials } = countTrialsNeeded(size.tasks, ALPHA / comparisons);
    return { kind, ...size, difference, power: TARGET.power, alpha: ALPHA, comparisons, leastTrials };
  });
}
