import { sum } from "../stats/sum.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptName, listSlots, type Slot } from "../store/attempts.ts";
import { computeAttemptCost } from "../store/cost.ts";
import type { RunFile } from "../store/run-file.ts";
import { readTries } from "../store/spending.ts";
import { openEstimates } from "./estimate.ts";

const ROUNDING = 1e-9;

export interface Budget {
  /** Whether the finished attempts have reached the limit, after which nothing starts. It warns once. */
  isSpent(): boolean;
  /** False while the attempts in flight are likely to reach the limit. They may cost less, so ask again when one ends. */
  hasRoom(): boolean;
  start(slot: Slot): void;
  /** `record` is missing if the attempt stays pending. */
  finish(slot: Slot, record: AttemptRecord | undefined): void;
}

/** The limit is on the folder's current attempts, so that repeating a command does not spend it again. */
export function openBudget(
  limit: number | undefined,
  out: string,
  run: RunFile,
  warn: (message: string) => void,
): Budget {
  if (limit === undefined) return { isSpent: () => false, hasRoom: () => true, start() {}, finish() {} };
  const estimates = openEstimates(out, run);
  const inFlight = new Set<Slot>();
  const charged = new Map<string, number>();
  const unknown = new Set<string>();
  let [spent, isSpent] = [0, false];
  const charge = (slot: Slot, record: AttemptRecord): void => {
    const agent = run.agents.find(({ name }) => name === slot.agent);
    const { usd } = computeAttemptCost(record, agent);
    // A retried attempt's cost includes that of its earlier tries, which is already charged.
    spent += (usd ?? 0) - (charged.get(attemptName(slot)) ?? 0);
    charged.set(attemptName(slot), usd ?? 0);
    if (usd !== null || unknown.has(slot.agent)) return;
    unknown.add(slot.agent);
    warn(
      `--max-cost cannot count an attempt of "${slot.agent}", which reported no cost. If it reports tokens, give it a "price".`,
    );
  };
  for (const slot of listSlots(run.plan)) {
    const { current } = readTries(out, slot);
    if (current) charge(slot, current);
  }
  return {
    isSpent() {
      if (isSpent || spent < limit - ROUNDING) return isSpent;
      isSpent = true;
      warn(
        `${out} has cost $${spent.toFixed(2)}, which reaches --max-cost ${limit}. Nothing new starts; raise it to go on.`,
      );
      return true;
    },
    hasRoom: () => spent + sum([...inFlight].map((slot) => estimates.find(slot)?.usd ?? 0)) < limit - ROUNDING,
    start: (slot) => void inFlight.add(slot),
    finish(slot, record) {
      inFlight.delete(slot);
      if (!record) return;
      estimates.add(slot, record);
      charge(slot, record);
    },
  };
}
