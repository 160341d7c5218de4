import type { Task } from "../kinds/task.ts";
import { openDamageCheck } from "../score/attempts.ts";
import { beginAttempt, listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import type { RunFile } from "../store/run-file.ts";
import type { RunOptions } from "./options.ts";

/**
 * Gives a test of whether an attempt has to be started. Stored evidence is read only with `retryErrors`.
 * `restoreBlobs` stores a trial's files again, which may mend an attempt at no cost.
 */
export function openNeedsRunning(
  out: string,
  run: RunFile,
  tasks: Task[],
  { retryErrors = false }: RunOptions,
  restoreBlobs?: (slot: Slot, seed: number) => void,
): (slot: Slot) => boolean {
  const findDamage = retryErrors ? openDamageCheck(out, run) : undefined;
  const needsRunning = (slot: Slot): boolean => {
    const stored = readAttempt(out, slot);
    if (stored.state === "pending") return true;
    if (!findDamage) return false;
    if (stored.state === "damaged" || stored.record.outcome === "error") return true;
    if (findDamage(slot, stored.record) === undefined) return false;
    restoreBlobs?.(slot, stored.record.seed);
    return findDamage(slot, stored.record) !== undefined;
  };
  return (slot) => {
    if (needsRunning(slot)) return true;
    const task = tasks.find(({ id }) => id === slot.task);
    return isUnlinkedArm(out, slot, task) && listArms(run, slot).some((one) => one.arm === "" && needsRunning(one));
  };
}

/** Call it before a main attempt starts. Its unlinked arms become pending, and stay so if the run stops before them. */
export function setAsideUnlinkedArms(out: string, run: RunFile, main: Slot, task: Task): void {
  if (main.arm !== "" || !task.follows) return;
  for (const slot of listArms(run, main)) if (isUnlinkedArm(out, slot, task)) beginAttempt(out, slot);
}

/** An arm that went on from its main attempt, but has no `follows` by which to notice that it was replaced. */
function isUnlinkedArm(out: string, slot: Slot, task: Task | undefined): boolean {
  if (!task?.follows?.(slot.arm)) return false;
  const stored = readAttempt(out, slot);
  return stored.state === "finished" && stored.record.follows === undefined;
}

/** The planned arms of a trial, the main one included. */
function listArms(run: RunFile, { task, agent, trial }: Slot): Slot[] {
  const entries = run.plan.filter((entry) => entry.task === task && entry.agent === agent);
  return [...listSlots(entries)].filter((slot) => slot.trial === trial);
}
