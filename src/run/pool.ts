import pMap from "p-map";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { Slot } from "../store/attempts.ts";

/** This many in a row are no accident, and every further attempt would fail alike. */
const MAX_REFUSALS = 3;

export interface PoolOptions {
  concurrency: number;
  signal: AbortSignal;
  /** Gives nothing for an attempt that cannot start yet, and stays pending. */
  attempt(slot: Slot): Promise<AttemptRecord | undefined>;
  warn(message: string): void;
}

/** Runs attempts side by side. After a failure of the harness nothing new starts, but those in flight are paid for, so they finish. */
export async function runPool(slots: Slot[], { concurrency, signal, attempt, warn }: PoolOptions): Promise<void> {
  const failures: unknown[] = [];
  const refusals = new Map<string, number>();
  const isStopped = (agent: string): boolean => (refusals.get(agent) ?? 0) >= MAX_REFUSALS;
  const note = ({ agent, failure }: AttemptRecord): void => {
    if (isStopped(agent)) return;
    const refused = failure?.cause === "auth" || failure?.cause === "quota";
    refusals.set(agent, refused ? (refusals.get(agent) ?? 0) + 1 : 0);
    if (!isStopped(agent)) return;
    const what = failure?.cause === "auth" ? "authentication" : "quota";
    const remedy = "Its other attempts stay pending. Mend the cause, and repeat the command with --retry-errors.";
    warn(`agent "${agent}" is stopped after ${MAX_REFUSALS} ${what} errors in a row: ${failure?.message}\n${remedy}`);
  };
  const one = async (slot: Slot): Promise<void> => {
    if (signal.aborted || failures.length > 0 || isStopped(slot.agent)) return;
    try {
      const record = await attempt(slot);
      if (record) note(record);
    } catch (error) {
      if (!signal.aborted) failures.push(error);
    }
  };
  await pMap(slots, one, { concurrency });
  if (failures.length > 0) throw failures[0];
}
