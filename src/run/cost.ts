import { sumKnown } from "../stats/sum.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import type { StoredAgent } from "../store/run-file.ts";
import type { Cost } from "../task/kind.ts";
import { dollarsOf, sumTokens } from "../transcript/tokens.ts";

export const UNKNOWN_COST: Cost = { usd: null, inputTokens: null, outputTokens: null, seconds: null };

export function costOf(record: AttemptRecord, agent: StoredAgent | undefined): Cost {
  const parts = [record.usage ?? [], record.retried ?? []].flat();
  const { usage: checking = [], seconds = 0 } = record.overhead ?? {};
  const total = sumTokens([...parts, ...checking]);
  const own = agent?.baseline ? [0] : parts.flatMap((part) => dollarsOf(part, agent?.price) ?? []);
  const prices = [...own, ...checking.flatMap(({ costUsd }) => costUsd ?? [])];
  return {
    usd: sumKnown(prices),
    inputTokens: total?.inputTokens ?? null,
    outputTokens: total?.outputTokens ?? null,
    seconds: record.durationMs === undefined ? null : Math.round(record.durationMs + seconds * 1000) / 1000,
  };
}
