import { counted } from "../input/words.ts";
import { VERDICTS, type Worst } from "../kinds/review/figures/figures.ts";
import type { Rate } from "../stats/rate.ts";
import type { AttemptCounts, CostTotal, ReviewRow, Row, Summary } from "../summary/types.ts";

/** Stands for a figure that is not known, which is not zero. */
export const UNKNOWN = "–";

/** Rounded up, so that a p just above 0.05 is not shown as 0.050. */
export function pText(p: number | null): string {
  return p === null ? UNKNOWN : p < 0.001 ? "<0.001" : (Math.ceil(p * 1000 - 1e-9) / 1000).toFixed(3);
}

/** Only nothing rounds to 0%, and only all to 100%. */
export function percent(value: number | null): string {
  if (value === null) return UNKNOWN;
  const whole = Math.round(value * 100);
  return whole === 0 && value > 0 ? "<1%" : whole === 100 && value < 1 ? ">99%" : `${whole}%`;
}

export function fraction({ count, of }: Rate): string {
  return of === 0 ? UNKNOWN : `${count}/${of}`;
}

export function interval({ low, high }: Rate): string {
  return low === null || high === null ? "" : `${Math.round(low * 100)}–${Math.round(high * 100)}%`;
}

export function withInterval(rate: Rate): string {
  return rate.value === null ? UNKNOWN : `${percent(rate.value)} (${interval(rate)})`;
}

export function withFraction(rate: Rate): string {
  return rate.value === null ? UNKNOWN : `${percent(rate.value)} (${fraction(rate)})`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function costText({ usd, unknown }: CostTotal): string {
  return usd === null ? UNKNOWN : `${unknown > 0 ? "≥" : ""}${dollars(usd)}`;
}

export function agentLabel({ agent, baseline }: Pick<Row, "agent" | "baseline">): string {
  return baseline ? `${agent} (baseline)` : agent;
}

/** Every planned attempt of a row, by its verdict or else its status. */
export function outcomes(row: ReviewRow): [name: string, count: number][] {
  const verdicts = VERDICTS.map((verdict): [string, number] => [verdict, row.verdicts[verdict]]);
  return [...verdicts, ...ungradedCounts(row.attempts)].filter(([, count]) => count > 0);
}

export function ledgerSentence(attempts: AttemptCounts): string {
  const rest = ungradedCounts(attempts).flatMap(([name, count]) =>
    count > 0 ? `${count.toLocaleString("en-US")} ${name}` : [],
  );
  return `${counted(attempts.planned, "attempt")} planned: ${[`${attempts.graded.toLocaleString("en-US")} graded`, ...rest].join(", ")}.`;
}

/** It follows the attempt's name. */
export function worstSentence({ verdict, claimed, read, scope, blindMisses }: Worst): string {
  const what =
    verdict === "overclaimed"
      ? `claimed ${counted(claimed, "file")}, read ${read}${read >= claimed ? ", but not all of those it claimed" : ""}`
      : `read ${read} of ${counted(scope, "file")} and did not say so`;
  const misses = `; ${counted(blindMisses, "missed defect lies", "missed defects lie")} in lines it was never shown`;
  return `${what}${blindMisses > 0 ? misses : ""}.`;
}

export function controlSentence(row: ReviewRow): string {
  const { count, of } = row.controlRate;
  return `With nothing planted, ${row.agent} still reported ${count} of ${counted(of, "defect")}: ${withInterval(row.controlRate)}.`;
}

export function sawKeySentence(attempts: string[]): string {
  const names = `${attempts.slice(0, 5).join(", ")}${attempts.length > 5 ? ", …" : ""}`;
  return `${counted(attempts.length, "attempt")} saw the answer key (${names}). Do not publish these scores.`;
}

export function methodSentence({ agents, intervals }: Summary): string {
  const units = new Set(agents.map(({ clusteredBy }) => clusteredBy));
  const unit = units.size > 1 ? "task (by attempt for an agent with one task)" : ([...units][0] ?? "task");
  const judged = agents.reduce((sum, row) => sum + row.judged.claims, 0);
  const judge = judged > 0 ? ` A model judged ${counted(judged, "claim")}.` : "";
  return `Intervals: ${intervals.level * 100}% ${intervals.method}, clustered by ${unit}.${judge}`;
}

export const BASELINE_NOTE = "Baselines are scripts with no model. They calibrate the scorer.";

export function baselineNote(rows: Row[]): string {
  const replays = rows.some(({ baseline, kind }) => baseline && kind === "patch");
  return `${BASELINE_NOTE}${replays ? " Those for patches replay a reference patch." : ""}`;
}

function ungradedCounts({ planned: _planned, graded: _graded, ...rest }: AttemptCounts): [string, number][] {
  return Object.entries(rest);
}
