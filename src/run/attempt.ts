import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { AttemptContext, Setup, Task } from "../kinds/task.ts";
import { deriveSeed } from "../stats/random.ts";
import { type AttemptRecord, identifyAttempt } from "../store/attempt-record.ts";
import { attemptDir, attemptName, beginAttempt, finishAttempt, readAttempt, type Slot } from "../store/attempts.ts";
import type { Blobs } from "../store/blobs.ts";
import type { RunFile } from "../store/run-file.ts";
import { findTrialSeed } from "../store/trials.ts";
import { writeTerms } from "../store/try-terms.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { findMainSlot, readUsableMain } from "./reruns.ts";
import { setAsideUnlinkedArms } from "./retry.ts";

/** What all attempts of a run share. */
export interface RunContext {
  out: string;
  blobs: Blobs;
  run: RunFile;
  /** By id. */
  tasks: Map<string, Task>;
  setup: Setup;
  timeoutSeconds: number;
  dispatcher: Dispatcher;
  signal: AbortSignal;
  /** The attempts that have started and not ended, by name. These promises never reject. */
  inFlight: Map<string, Promise<void>>;
}

/** The seed of a trial in a folder that was not merged. */
export function trialSeed(runSeed: number, task: string, trial: number): number {
  return deriveSeed(runSeed, task, trial);
}

/** Runs one attempt and stores it. If this throws or returns nothing, the attempt is still pending. */
export async function runAttempt(
  slot: Slot,
  context: RunContext,
  onRound: () => void,
): Promise<AttemptRecord | undefined> {
  const { out, run, blobs, setup, signal, dispatcher, timeoutSeconds } = context;
  const task = context.tasks.get(slot.task);
  if (!task) throw new Error(`The task "${slot.task}" is planned, but was not loaded.`);

  const followsMain = task.follows?.(slot.arm) ?? false;
  const main = followsMain ? await waitForMainArm(slot, context) : undefined;
  if (followsMain && !main) return undefined;

  // Decide what the agent gets, and store the files that scoring will need.
  const seed = findTrialSeed(run, slot.task, slot.trial);
  const plan = task.planTrial(seed, slot.arm);
  const layoutHash = plan.store(blobs);

  // Checked first, so that an agent which may not start displaces no stored result.
  await dispatcher.checkAgent?.(slot.agent);

  // An earlier try is moved aside, but what it cost still counts.
  const earlier = readAttempt(out, slot);
  const retried = earlier.state === "finished" ? [earlier.record.retried ?? [], earlier.record.usage ?? []].flat() : [];
  setAsideUnlinkedArms(out, run, slot, task);
  const dir = beginAttempt(out, slot);
  const agent = run.agents.find(({ name }) => name === slot.agent);
  writeTerms(dir, { price: agent?.price, queued: dispatcher.isQueue, generation: slot.generation });

  // Most attempts are one round. A kind that needs more, such as a repair loop, has a `collect` of its own.
  const runRound: AttemptContext["runRound"] = (snapshot, prompt, folder = "") => {
    onRound();
    return dispatcher.runRound(
      { agent: slot.agent, prompt, snapshot, seed, timeoutSeconds },
      join(dir, folder),
      signal,
      slot,
    );
  };
  const adapter = agent?.adapter ?? "";
  const collected = plan.collect
    ? await plan.collect({ dir, seed, signal, blobs, setup, main, adapter, runRound })
    : await runRound(plan.snapshot, plan.prompt);

  const record: AttemptRecord = {
    id: randomUUID(),
    ...slot,
    seed,
    defects: plan.defects,
    files: layoutHash,
    ...collected,
    ...(main && { follows: identifyAttempt(main.record) }),
    ...(retried.length > 0 && { retried }),
    ...(agent?.options.report === "prose" && { report: "prose" }),
  };
  finishAttempt(out, record);
  return record;
}

/** The main arm of the same trial, if another arm can go on from it. */
async function waitForMainArm(slot: Slot, { out, run, inFlight }: RunContext): Promise<AttemptContext["main"]> {
  const main = findMainSlot(run, slot);
  await inFlight.get(attemptName(main));
  const record = readUsableMain(out, main);
  return record && { record, dir: attemptDir(out, main) };
}
