import { tryOrUndefined } from "../input/error.ts";
import type { EarlyScores } from "../score/early.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";
import { findTrialSeed } from "../store/trials.ts";
import type { RunContext } from "./attempt.ts";
import type { Schedule } from "./schedule.ts";

/** Work that is done while agents run. It only saves time: what it leaves undone is done when it is needed. */
export interface Background {
  /** Has the workspace of the schedule's next attempt copied. Call it as a round takes its own. */
  prepareNext(): void;
  score(slot: Slot, record: AttemptRecord): void;
  /** Drops the work that has not begun. */
  stop(): void;
}

export function openBackground(context: RunContext, schedule: Schedule, scores: EarlyScores): Background {
  const { run, tasks, dispatcher, signal } = context;
  let isStopped = false;

  /** Starting the next agent comes first, so the work waits for a turn of the event loop. */
  function defer(work: () => void): void {
    setImmediate(() => isStopped || signal.aborted || tryOrUndefined(work));
  }

  function prepare(): void {
    const slot = dispatcher.prepare && schedule.peek();
    const plan = slot && tasks.get(slot.task)?.planTrial(findTrialSeed(run, slot.task, slot.trial), slot.arm);
    if (plan) dispatcher.prepare?.(plan.snapshot);
  }

  return {
    prepareNext: () => defer(prepare),
    score: (slot, record) => defer(() => scores.add(slot, record)),
    stop() {
      isStopped = true;
    },
  };
}
