import { sumKnown } from "../stats/sum.ts";
import { computeDollars, sumTokens } from "../transcript/tokens.ts";
import type { AttemptRecord } from "./attempt-record.ts";
import type { StoredAgent } from "./run-file.ts";

/** `null` is unknown, which is not zero. Earlier tries of the attempt are included. */
export interface Cost {
  usd: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  seconds: number | null;
}

export const UNKNOWN_COST: Cost = { usd: null, inputTokens: null, outputTokens: null, seconds: null };

export function computeAttemptCost(
  record: Pick<AttemptRecord, "usage" | "retried" | "overhead" | "durationMs">,
  agent: Pick<StoredAgent, "baseline" | "price"> | undefined,
): Cost {
  const parts = [record.usage ?? [], record.retried ?? []].flat();
  const { usage: checking = [], seconds = 0 } = record.overhead ?? {};
  const total = sumTokens([...parts, ...checking]);
  const own = agent?.baseline ? [0] : parts.flatMap((part) => computeDollars(part, agent?.price) ?? []);
  const prices = [...own, ...checking.flatMap(({ costUsd }) => costUsd ?? [])];
  return {
    usd: sumKnown(prices),
    inputTokens: total?.inputTokens ?? null,
    outputTokens: total?.outputTokens ?? null,
    seconds: record.durationMs === undefined ? null : Math.round(record.durationMs + seconds * 1000) / 1000,
  };
}

/** An agent that is ended at the time limit may not have reported its last request. */
export function isWholeCostKnown(
  { usage, outcome, lostStarts, overhead }: AttemptRecord,
  agent: Pick<StoredAgent, "baseline" | "price"> | undefined,
): boolean {
  if (overhead?.usage.some(({ costUsd }) => costUsd === undefined)) return false;
  if (agent?.baseline) return true;
  return (
    outcome !== "timeout" && !lostStarts && usage !== undefined && computeDollars(usage, agent?.price) !== undefined
  );
}
