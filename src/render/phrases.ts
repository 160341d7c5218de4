import type { Rate } from "../stats/rate.ts";

/** Stands for a figure that is not known, which is not zero. */
export const UNKNOWN = "–";

/** Rounded up, so that a p just above 0.05 is not shown as 0.050. */
export function pText(p: number | null): string {
  return p === null ? UNKNOWN : p < 0.001 ? "<0.001" : (Math.ceil(p * 1000 - 1e-9) / 1000).toFixed(3);
}

/** Only an exact 0 or 1 is shown as 0% or 100%. */
export function percent(value: number | null): string {
  if (value === null) return UNKNOWN;
  const whole = Math.round(value * 100);
  return whole === 0 && value > 0 ? "<1%" : whole === 100 && value < 1 ? ">99%" : `${whole}%`;
}

/** A difference of rates, in points. A small value is never rounded to 0, so an interval that excludes 0 does not seem to reach it. */
export function pointsText(value: number | null): string {
  if (value === null) return UNKNOWN;
  const size = Math.abs(value) * 100;
  return size < 1e-9 ? "0" : `${value > 0 ? "+" : "-"}${size < 1 ? Number(size.toPrecision(1)) : Math.round(size)}`;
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

/** `unknown` counts the attempts whose cost is missing from the sum. */
export function costText({ usd, unknown }: { usd: number | null; unknown: number }): string {
  return usd === null ? UNKNOWN : `${unknown > 0 ? "≥" : ""}${dollars(usd)}`;
}

export function agentLabel({ agent, baseline }: { agent: string; baseline: boolean }): string {
  return baseline ? `${agent} (baseline)` : agent;
}

export const BASELINE_NOTE = "Baselines are scripts with no model. They calibrate the scorer.";

/** A failure's message on one line. A long one keeps its end, where a program's stderr says what went wrong. */
export function shortenCause(message: string): string {
  const line = message.replace(/\s+/g, " ");
  return line.length <= 400 ? line : `${line.slice(0, 150)} … ${line.slice(-247)}`;
}
