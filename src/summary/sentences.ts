import { counted } from "../input/words.ts";
import { type AttemptCounts, ungradedCounts } from "../kinds/figures.ts";
import { kinds } from "../kinds/index.ts";
import { BASELINE_NOTE } from "../render/phrases.ts";
import type { AnySummary } from "./types.ts";

/** Accounts for every planned attempt. */
export function attemptsSentence(attempts: AttemptCounts): string {
  const counts = [["graded", attempts.graded] as const, ...ungradedCounts(attempts).filter(([, count]) => count > 0)];
  const parts = counts.map(([status, count]) => `${count.toLocaleString("en-US")} ${status}`);
  return `${counted(attempts.planned, "attempt")} planned: ${parts.join(", ")}.`;
}

export function sawKeySentence(attempts: string[]): string {
  const names = `${attempts.slice(0, 5).join(", ")}${attempts.length > 5 ? ", …" : ""}`;
  return `${counted(attempts.length, "attempt")} saw the answer key (${names}). Do not publish these scores.`;
}

export function methodSentence({ agents, intervals }: AnySummary): string {
  const units = new Set(agents.map(({ clusteredBy }) => clusteredBy));
  const unit = units.size > 1 ? "task (by attempt for an agent with one task)" : ([...units][0] ?? "task");
  const judged = agents.reduce((sum, row) => sum + row.judged.claims, 0);
  const judge = judged > 0 ? ` A model judged ${counted(judged, "claim")}.` : "";
  return `Intervals: ${intervals.level * 100}% ${intervals.method}, clustered by ${unit}.${judge}`;
}

/** Nothing for a run with no baseline agent. */
export function baselineNote({ agents }: AnySummary): string | undefined {
  const withBaselines = kinds.filter(({ name }) => agents.some(({ kind, baseline }) => baseline && kind === name));
  if (withBaselines.length === 0) return undefined;
  return [BASELINE_NOTE, ...withBaselines.flatMap(({ views }) => views?.baselineNote ?? [])].join(" ");
}
