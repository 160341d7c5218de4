import type { PatchFigures } from "../kinds/patch/figures.ts";
import type { ReviewFigures, Worst } from "../kinds/review/figures/figures.ts";
import type { Verdict } from "../kinds/review/grade.ts";
import type { Status } from "../kinds/score.ts";
import type { Rate } from "../stats/rate.ts";

export type AttemptCounts = Record<"planned" | Status | "pending", number>;

export interface CostTotal {
  /** The sum of what is known. `null` when nothing is. */
  usd: number | null;
  /** Finished attempts whose cost is not known, and so is not in `usd`. */
  unknown: number;
  inputTokens: number | null;
  outputTokens: number | null;
}

export interface RowBase {
  agent: string;
  adapter: string;
  /** A calibration program with no model. */
  baseline: boolean;
  /** The models that the attempts report. */
  models: string[];
  attempts: AttemptCounts;
  /** What the intervals take as independent. */
  clusteredBy: "task" | "attempt";
  cost: CostTotal;
  /** Claims that a model settled, and what it cost. That is not part of the agent's `cost`. */
  judged: { claims: number; usd: number | null };
}

export type ReviewRow = RowBase & { kind: "review" } & ReviewFigures;
export type PatchRow = RowBase & { kind: "patch" } & PatchFigures;
export type Row = ReviewRow | PatchRow;
export type TaskRow = Row & { task: string; taskHash: string } & Trials;

/** What a later run is compared with, for one task. A patch counts as one thing to hit: passing both suites. */
export interface Trials {
  trials: { trial: number; status: Status; verdict: Verdict | null; hit: number; planted: number }[];
  /** Over graded attempts. */
  defects: { id: string; hit: number; planted: number }[];
}

export interface Summary {
  formatVersion: 1;
  seed: number;
  /** `bwrap`, `none`, or `mixed` when the attempts differ. */
  sandbox: string;
  intervals: { method: string; level: number };
  attempts: AttemptCounts;
  /** A row for each agent and kind of task. */
  agents: Row[];
  /** The same figures for each task. */
  tasks: TaskRow[];
  /** The misleading attempt that left most unread. */
  worst: Worst | null;
  /** Attempts whose transcript shows the answer key. */
  sawKey: string[];
  /** Every finished attempt that is not graded. */
  ungraded: { attempt: string; status: Status; problem: string }[];
}

/** Turns a count out of a number, taken from each attempt, into a rate with its interval. */
export type RateOver<T> = (attempts: T[], take: (attempt: T) => [count: number, of: number]) => Rate;
