import type { Task } from "../kinds/task.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptName, listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import { findDamage } from "../store/damage.ts";
import {
  entryKey,
  findEntry,
  findGeneration,
  type PlanEntry,
  type RunFile,
  type Selection,
} from "../store/run-file.ts";
import { listTrials } from "../store/trials.ts";

/** The planned attempts that a selection names. */
export function listSelected(run: RunFile, selection: Selection): Slot[] {
  const limits = new Map(selection.map((part) => [entryKey(part), part.trials]));
  const entries = new Map(run.plan.map((entry) => [entryKey(entry), entry]));
  const named = [...limits.keys()].flatMap((name) => entries.get(name) ?? []);
  return [...listSlots(named)].filter((slot) => slot.trial <= (limits.get(entryKey(slot)) ?? 0));
}

export function selectTrials(entries: PlanEntry[], most = Number.POSITIVE_INFINITY): Selection {
  return entries.map((entry) => {
    const { task, agent, arm } = entry;
    return { task, agent, arm, trials: listTrials(entry)[most - 1] ?? entry.trials };
  });
}

/** A folder that says only `rerunning` does not say of what, so that rerun is taken to name the whole plan. */
function listOpenReruns(run: RunFile): Selection[] {
  return run.reruns ?? (run.rerunning ? [selectTrials(run.plan)] : []);
}

/**
 * Records a rerun as open, and returns those of its attempts that no open rerun accounts for. An open rerun accounts for
 * its attempts if the command names all of them, or one that is still owed.
 */
export function openRerun(out: string, run: RunFile, selection: Selection, tasks: Task[]): Slot[] {
  const slots = listSelected(run, selection);
  const names = new Set(slots.map(attemptName));
  const open = listOpenReruns(run);
  const covered = new Set<string>();
  for (const rerun of open) {
    const own = listSelected(run, rerun);
    const shared = own.filter((slot) => names.has(attemptName(slot)));
    if (shared.length === own.length && own.length === slots.length) return [];
    if (shared.length === own.length || shared.some((slot) => isOwed(out, run, slot, tasks)))
      for (const slot of shared) covered.add(attemptName(slot));
  }
  setOpenReruns(run, [...open, selection]);
  return slots.filter((slot) => !covered.has(attemptName(slot)));
}

/** Ends each rerun that owes nothing more, if it shares an attempt with the command that has just finished. */
export function closeReruns(out: string, run: RunFile, finished: Slot[], tasks: Task[]): void {
  const names = new Set(finished.map(attemptName));
  const open = listOpenReruns(run).filter((rerun) => {
    const own = listSelected(run, rerun);
    return !own.some((slot) => names.has(attemptName(slot))) || own.some((slot) => isOwed(out, run, slot, tasks));
  });
  setOpenReruns(run, open);
}

function setOpenReruns(run: RunFile, reruns: Selection[]): void {
  run.rerunning = reruns.length > 0;
  run.reruns = run.rerunning ? reruns : undefined;
}

/** Makes the stored results of these attempts no longer count, nor those of the arms that start from them. */
export function supersede(run: RunFile, slots: Slot[], tasks: Task[]): void {
  if (slots.length === 0) return;
  const names = new Set(slots.map(attemptName));
  for (const entry of run.plan) {
    const own = [...listSlots([entry])];
    const follows = followsMain(entry, tasks);
    const stale = own.filter(
      (slot) => names.has(attemptName(slot)) || (follows && names.has(attemptName({ ...slot, arm: "" }))),
    );
    if (stale.length === 0) continue;
    const next = own.reduce((last, { generation }) => Math.max(last, generation), entry.generation) + 1;
    if (stale.length === own.length) Object.assign(entry, { generation: next, generations: undefined });
    else entry.generations = { ...entry.generations, ...Object.fromEntries(stale.map(({ trial }) => [trial, next])) };
  }
}

export function findMainSlot(run: RunFile, slot: Slot): Slot {
  const main = { ...slot, arm: "" };
  const entry = findEntry(run.plan, main);
  return { ...main, generation: entry ? findGeneration(entry, slot.trial) : 0 };
}

/** The record of a main attempt, if an arm can go on from it. One that is an error may yet be run again. */
export function readUsableMain(out: string, main: Slot): AttemptRecord | undefined {
  const stored = readAttempt(out, main);
  if (stored.state !== "finished" || stored.record.outcome === "error") return undefined;
  return findDamage(out, main, stored.record) ? undefined : stored.record;
}

/** An arm whose main attempt failed cannot start, so a rerun does not wait for it. */
function isOwed(out: string, run: RunFile, slot: Slot, tasks: Task[]): boolean {
  if (readAttempt(out, slot).state !== "pending") return false;
  if (!followsMain(slot, tasks)) return true;
  const main = findMainSlot(run, slot);
  return readAttempt(out, main).state === "pending" || readUsableMain(out, main) !== undefined;
}

function followsMain({ task, arm }: Pick<Slot, "task" | "arm">, tasks: Task[]): boolean {
  return tasks.find(({ id }) => id === task)?.follows?.(arm) ?? false;
}
