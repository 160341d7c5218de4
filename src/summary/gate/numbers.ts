import type { Rate } from "../../stats/rate.ts";

/** 0.8 - 0.7 is not more than 0.1, whatever floating point says. */
export function exceeds(value: number, limit: number): boolean {
  return value - limit > 1e-9;
}

/** Percentage points, with more digits than the summary gives, so that a shareText just past its limit does not print as the limit. */
export function points(value: number): string {
  return String(Number((value * 100).toFixed(2)));
}

export function shareText({ count, of }: Pick<Rate, "count" | "of">): string {
  return of === 0 ? "unknown" : `${points(count / of)}% (${count}/${of})`;
}
