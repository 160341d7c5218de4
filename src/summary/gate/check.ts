import type { Rate } from "../../stats/rate.ts";

/** `waived`: the policy allows what would fail. `skipped`: there was nothing to test. */
export type Outcome = "pass" | "fail" | "waived" | "skipped";

/** One rule, applied to the run, an agent, or an agent on one task. */
export interface Check {
  rule: string;
  agent?: string;
  task?: string;
  outcome: Outcome;
  /** For a rule against the baseline, the change. */
  value: number | null;
  limit: number | null;
  /** The figure and its limit, in words. */
  detail: string;
  /** Where a rate is worse than the baseline's: whether chance could explain it. */
  noise?: { p: number; minP: number; couldExplain: boolean };
}

/** 0.8 - 0.7 is not more than 0.1, whatever floating point says. */
export function exceeds(value: number, limit: number): boolean {
  return value - limit > 1e-9;
}

/** Finer than the summary's percentages, so that a figure just past its limit does not print as the limit. */
export function points(value: number): string {
  return String(Number((value * 100).toFixed(2)));
}

export function figure({ count, of }: Pick<Rate, "count" | "of">): string {
  return of === 0 ? "unknown" : `${points(count / of)}% (${count}/${of})`;
}
