import { counted } from "../input/words.ts";
import { type AttemptCounts, ungradedCounts } from "../kinds/figures.ts";
import { kinds } from "../kinds/index.ts";
import type { Judged } from "../kinds/score.ts";
import { BASELINE_NOTE, dollars } from "../render/phrases.ts";
import { sum, sumKnown } from "../stats/sum.ts";
import type { AnySummary } from "./types.ts";

/** Accounts for every planned attempt. */
export function attemptsSentence(attempts: AttemptCounts): string {
  const counts = [["graded", attempts.graded] as const, ...ungradedCounts(attempts).filter(([, count]) => count > 0)];
  const parts = counts.map(([status, count]) => `${count.toLocaleString("en-US")} ${status}`);
  return `${counted(attempts.planned, "attempt")} planned: ${parts.join(", ")}.`;
}

/** Nothing if no cost is known, or all was free. */
export function spentSentence({ spent }: Pick<AnySummary, "spent">): string | undefined {
  if (!spent?.usd) return undefined;
  const { usd, currentUsd, supersededUsd, isLowerBound } = spent;
  const total = `Spent: ${isLowerBound ? "at least " : ""}${dollars(usd)}`;
  const caveat = isLowerBound ? " The cost of some tries is not known in full." : "";
  if (supersededUsd === 0) return `${total}.${caveat}`;
  const [current, superseded] = [currentUsd, supersededUsd].map((part) =>
    part === null ? "an unknown amount" : dollars(part),
  );
  return `${total} in all, with ${current} on current attempts and ${superseded} on superseded tries.${caveat}`;
}

export function sawKeySentence(attempts: string[]): string {
  const names = `${attempts.slice(0, 5).join(", ")}${attempts.length > 5 ? ", …" : ""}`;
  return `${counted(attempts.length, "attempt")} saw the answer key (${names}). Do not publish these scores.`;
}

export function methodSentence({ agents, intervals }: AnySummary): string {
  const units = new Set(agents.map(({ clusteredBy }) => clusteredBy));
  const unit = units.size > 1 ? "task (by attempt for an agent with one task)" : ([...units][0] ?? "task");
  const judge = judgedSentence(agents.map(({ judged }) => judged));
  return `Intervals: ${intervals.level * 100}% ${intervals.method}, clustered by ${unit}.${judge && ` ${judge}`}`;
}

/** Empty if no model settled anything. */
function judgedSentence(rows: Judged[]): string {
  const counts = {
    claim: sum(rows.map(({ claims }) => claims)),
    finding: sum(rows.map(({ findings = 0 }) => findings)),
  };
  const parts = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  const usd = sumKnown(rows.map((row) => row.usd));
  return parts.length === 0
    ? ""
    : `A model judged ${parts.join(" and ")}${usd === null ? "" : `, for ${dollars(usd)}`}.`;
}

/** Nothing for a run with no baseline agent. */
export function baselineNote({ agents }: AnySummary): string | undefined {
  const withBaselines = kinds.filter(({ name }) => agents.some(({ kind, baseline }) => baseline && kind === name));
  if (withBaselines.length === 0) return undefined;
  return [BASELINE_NOTE, ...withBaselines.flatMap(({ views }) => views?.baselineNote ?? [])].join(" ");
}
