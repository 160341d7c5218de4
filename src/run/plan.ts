import { InputError, type Problem } from "../input/error.ts";
import { canonicalJson } from "../input/hash.ts";
import type { Setup, Task } from "../kinds/task.ts";
import { listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import { adoptKey, keyHash } from "../store/keys.ts";
import type { PlanEntry, RunFile, StoredAgent } from "../store/run-file.ts";
import { emptyRun, entryKey, readRunIfPresent } from "../store/run-file.ts";
import { addTrials } from "../store/trials.ts";
import { describeChanges, listContents } from "../task/contents.ts";
import { canTakeTask, type Inputs } from "./inputs.ts";
import { DEFAULTS, type RunOptions } from "./options.ts";
import { listSelected, openRerun, selectTrials, supersede } from "./reruns.ts";

export interface Wanted {
  setup: Setup;
  tasks: Task[];
  agents: StoredAgent[];
  /** Left out, it is the default, and a rerun takes all the trials that are planned. */
  trials?: number;
  seed: number;
  rerun: boolean;
}

export interface Planned {
  run: RunFile;
  /** The part of the plan that this command asked for. */
  entries: PlanEntry[];
  /** The attempts of those entries that it may start. A rerun leaves out the trials past the number that it gives. */
  slots: Slot[];
  /** The ids of tasks whose answer key was corrected. */
  corrected: string[];
  /** Whether it is a rerun that carries on an unfinished one. */
  isResumed: boolean;
}

/** The plan that the folder will have once this run's tasks and agents are added. */
export function planRun(out: string, { tasks, agents, setup }: Inputs, options: RunOptions): Planned {
  const before = readRunIfPresent(out) ?? emptyRun(DEFAULTS.seed);
  const { trials, seed = before.seed, rerun = false } = options;
  return extendPlan(out, before, { tasks, agents, setup, trials, seed, rerun });
}

/** Adds what is wanted to a folder's plan. It writes nothing, and refuses to mix results of things that have changed. */
export function extendPlan(out: string, before: RunFile, wanted: Wanted): Planned {
  const run = structuredClone(before);
  const changes = findChanges(out, run, wanted);
  const refused = changes.filter(({ entries }) => hasResults(out, entries));
  if (refused.length > 0 && !wanted.rerun)
    throw new InputError([...new Map(refused.map(({ problem }) => [problem.message, problem])).values()]);

  const corrected: string[] = [];
  for (const task of wanted.tasks) {
    const stored = run.tasks.find(({ id }) => id === task.id);
    const contents = listContents(task.document.value, task.fixture);
    const fresh = { id: task.id, kind: task.kind, hash: task.hash, asked: task.asked, contents };
    if (!stored) run.tasks.push({ ...fresh, key: keyHash(task), earlierKeys: [] });
    else {
      if (adoptKey(stored, task) && stored.hash === task.hash) corrected.push(task.id);
      Object.assign(stored, fresh);
    }
  }
  for (const agent of wanted.agents) {
    const index = run.agents.findIndex(({ name }) => name === agent.name);
    run.agents[index < 0 ? run.agents.length : index] = keepFirstPrice(run.agents[index], agent);
  }
  if (wanted.seed !== run.seed) for (const task of run.tasks) task.seeds = undefined;
  run.seed = wanted.seed;

  const entries = addWantedEntries(run, wanted);
  const selection = selectTrials(entries, wanted.rerun ? wanted.trials : undefined);
  const again = wanted.rerun ? openRerun(out, run, selection, wanted.tasks) : [];
  // When something has changed, --rerun repeats only that.
  const changed = [...new Set(changes.flatMap((change) => change.entries))];
  supersede(run, changes.length > 0 ? [...listSlots(changed)] : again, wanted.tasks);
  const slots = listSelected(run, selection);
  const isResumed = wanted.rerun && changes.length === 0 && again.length < slots.length;
  return { run, entries, slots, corrected, isResumed };
}

/** The first price that is given to an unchanged agent also holds for what it did before, so that is no change. */
function keepFirstPrice(stored: StoredAgent | undefined, agent: StoredAgent): StoredAgent {
  if (stored?.firstPrice !== undefined) return { ...agent, firstPrice: stored.firstPrice };
  if (!stored || canonicalJson(stored.price ?? null) === canonicalJson(agent.price ?? null)) return agent;
  return stored.price || stored.identity !== agent.identity ? { ...agent, firstPrice: stored.price ?? null } : agent;
}

function findChanges(out: string, run: RunFile, wanted: Wanted): { problem: Problem; entries: PlanEntry[] }[] {
  const changes: { problem: Problem; entries: PlanEntry[] }[] = [];
  const afresh = "Add --rerun to run it afresh (the old output is kept)";
  if (wanted.seed !== run.seed && run.plan.length > 0) {
    const message = `was run with --seed ${run.seed}. Leave --seed out, choose another --out, or add --rerun.`;
    changes.push({ problem: { file: out, message }, entries: [...run.plan] });
  }
  for (const task of wanted.tasks) {
    const stored = findByName(run.tasks, ({ id }) => id, task.id, out);
    if (!stored || stored.hash === task.hash) continue;
    const what =
      stored.asked === task.asked
        ? `its fixture${task.runsCode ? " or its tests" : ""}`
        : "its prompt, scope or planted defects";
    const changed = describeChanges(stored.contents, listContents(task.document.value, task.fixture));
    const message = `task "${task.id}": ${what} changed since it ran in ${out}. ${changed}. ${afresh}, or choose another --out.`;
    changes.push({
      problem: task.document.problem(["id"], message),
      entries: run.plan.filter((entry) => entry.task === task.id),
    });
  }
  for (const agent of wanted.agents) {
    const stored = findByName(run.agents, ({ name }) => name, agent.name, out);
    if (!stored || stored.identity === agent.identity) continue;
    const what = describeDifference(stored, agent);
    const message = `agent "${agent.name}": ${what} changed since it ran in ${out}. ${afresh}, or give it a new name.`;
    changes.push({ problem: { message }, entries: run.plan.filter((entry) => entry.agent === agent.name) });
  }
  for (const entry of run.plan.filter(({ agent }) => wanted.agents.some(({ name }) => name === agent))) {
    const task = wanted.tasks.find(({ id }) => id === entry.task);
    if (!task?.arms(wanted.setup).includes(entry.arm) || task.settings?.(wanted.setup, entry.arm) === entry.settings)
      continue;
    const message = `task "${entry.task}" ran with ${entry.settings}. Keep to that, choose another --out, or add --rerun.`;
    changes.push({ problem: { file: out, message }, entries: [entry] });
  }
  return changes;
}

/** Refuses a name that differs from a stored one only in letter case. */
function findByName<T>(items: T[], nameOf: (item: T) => string, name: string, out: string): T | undefined {
  const found = items.find((item) => nameOf(item).toLowerCase() === name.toLowerCase());
  if (found === undefined || nameOf(found) === name) return found;
  const message = `already holds "${nameOf(found)}", and "${name}" would share its folder on some systems. Rename it.`;
  throw new InputError({ file: out, message });
}

export function describeDifference(a: StoredAgent, b: StoredAgent): string {
  const keys = [...new Set([...Object.keys(a.options), ...Object.keys(b.options)])];
  const differing = keys.filter(
    (key) => canonicalJson(a.options[key] ?? null) !== canonicalJson(b.options[key] ?? null),
  );
  if (a.adapter !== b.adapter) return "its adapter";
  return differing.length > 0 ? `its ${differing.join(" and ")}` : "a file or variable that it names";
}

function hasResults(out: string, entries: PlanEntry[]): boolean {
  for (const slot of listSlots(entries)) if (readAttempt(out, slot).state !== "pending") return true;
  return false;
}

function addWantedEntries(run: RunFile, wanted: Wanted): PlanEntry[] {
  const known = new Map(run.plan.map((entry) => [entryKey(entry), entry]));
  return wanted.tasks.flatMap((task) =>
    task.arms(wanted.setup).flatMap((arm) =>
      wanted.agents
        .filter(({ adapter }) => canTakeTask(adapter, task))
        .map(({ name }) => {
          const fresh = { task: task.id, agent: name, arm, trials: 0, generation: 1 };
          const entry: PlanEntry = known.get(entryKey(fresh)) ?? fresh;
          if (entry === fresh) run.plan.push(entry);
          entry.settings = task.settings?.(wanted.setup, arm);
          addTrials(run, entry, wanted.trials ?? DEFAULTS.trials);
          return entry;
        }),
    ),
  );
}
