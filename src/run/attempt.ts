import { join } from "node:path";
import { seedOf } from "../stats/random.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { beginAttempt, finishAttempt, readAttempt, type Slot } from "../store/attempts.ts";
import type { Blobs, Task } from "../task/kind.ts";
import type { Dispatch } from "./round.ts";

/** What all attempts of a run share. */
export interface Context {
  out: string;
  blobs: Blobs;
  seed: number;
  timeoutSeconds: number;
  dispatch: Dispatch;
  signal: AbortSignal;
}

/** It does not depend on the agent or the arm, so that their attempts pair. */
export function trialSeed(runSeed: number, task: string, trial: number): number {
  return seedOf(runSeed, task, trial);
}

/** One attempt's life. If this throws, the attempt is still pending. */
export async function runAttempt(slot: Slot, task: Task, context: Context): Promise<AttemptRecord> {
  const { out, signal, timeoutSeconds } = context;
  const seed = trialSeed(context.seed, slot.task, slot.trial);
  const plan = task.plan(seed, slot.arm);
  const files = plan.store(context.blobs);
  const earlier = readAttempt(out, slot);
  const retried = earlier.state === "finished" ? [earlier.record.retried ?? [], earlier.record.usage ?? []].flat() : [];
  const dir = beginAttempt(out, slot);
  const collected = await plan.collect({
    dir,
    signal,
    ask: (snapshot, prompt, folder = "") =>
      context.dispatch({ agent: slot.agent, prompt, snapshot, seed, timeoutSeconds }, join(dir, folder), signal),
  });
  const record = { ...slot, seed, defects: plan.defects, files, ...collected, ...(retried.length > 0 && { retried }) };
  finishAttempt(out, record);
  return record;
}
