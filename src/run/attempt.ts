import { join } from "node:path";
import type { Bench, Setup, Task } from "../kinds/task.ts";
import { seedOf } from "../stats/random.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptDir, attemptName, beginAttempt, finishAttempt, readAttempt, type Slot } from "../store/attempts.ts";
import type { Blobs } from "../store/blobs.ts";
import type { RunFile } from "../store/run-file.ts";
import type { Dispatch } from "./round.ts";

/** What all attempts of a run share. */
export interface Context {
  out: string;
  blobs: Blobs;
  run: RunFile;
  setup: Setup;
  timeoutSeconds: number;
  dispatch: Dispatch;
  /** Hears that an attempt needs no more of `dispatch`. */
  ended?(slot: Slot, isStored: boolean): void;
  signal: AbortSignal;
  /** The attempts in flight, by name. */
  running: Map<string, Promise<unknown>>;
}

/** It does not depend on the agent or the arm, so that their attempts pair. */
export function trialSeed(runSeed: number, task: string, trial: number): number {
  return seedOf(runSeed, task, trial);
}

/** One attempt's life. If this throws or gives nothing, the attempt is still pending. */
export function runAttempt(slot: Slot, task: Task, context: Context): Promise<AttemptRecord | undefined> {
  const life = live(slot, task, context).finally(() => context.running.delete(attemptName(slot)));
  context.running.set(attemptName(slot), life);
  return life;
}

async function live(slot: Slot, task: Task, context: Context): Promise<AttemptRecord | undefined> {
  const { out, run, blobs, setup, signal, timeoutSeconds } = context;
  const main = task.follows?.(slot.arm) ? await mainOf(slot, context) : undefined;
  if (main === null) return undefined;
  const seed = trialSeed(run.seed, slot.task, slot.trial);
  const plan = task.plan(seed, slot.arm);
  const files = plan.store(blobs);
  const earlier = readAttempt(out, slot);
  const retried = earlier.state === "finished" ? [earlier.record.retried ?? [], earlier.record.usage ?? []].flat() : [];
  const dir = beginAttempt(out, slot);
  const collected = await plan.collect({
    ...{ dir, seed, signal, blobs, setup, main },
    adapter: run.agents.find(({ name }) => name === slot.agent)?.adapter ?? "",
    ask: (snapshot, prompt, folder = "") =>
      context.dispatch({ agent: slot.agent, prompt, snapshot, seed, timeoutSeconds }, join(dir, folder), signal, slot),
  });
  const record = { ...slot, seed, defects: plan.defects, files, ...collected, ...(retried.length > 0 && { retried }) };
  finishAttempt(out, record);
  return record;
}

/** The main arm of the same trial, once it has ended. Null if it is pending or an error, and so may yet be run again. */
async function mainOf(slot: Slot, { out, run, running }: Context): Promise<Bench["main"] | null> {
  const cell = run.plan.find(({ task, agent, arm }) => task === slot.task && agent === slot.agent && arm === "");
  const main = { ...slot, arm: "", generation: cell?.generation ?? 0 };
  await running.get(attemptName(main))?.catch(() => undefined);
  const stored = readAttempt(out, main);
  if (stored.state !== "finished" || stored.record.outcome === "error") return null;
  return { record: stored.record, dir: attemptDir(out, main) };
}
