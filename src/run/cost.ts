import type { AttemptRecord } from "../store/attempt-record.ts";
import type { StoredAgent } from "../store/run-file.ts";
import type { Cost } from "../task/kind.ts";
import { sumTokens, type Tokens } from "../transcript/tokens.ts";

export const UNKNOWN_COST: Cost = { usd: null, inputTokens: null, outputTokens: null, seconds: null };

export function costOf(record: AttemptRecord, agent: StoredAgent | undefined): Cost {
  const parts = [record.usage ?? [], record.retried ?? []].flat();
  const total = sumTokens(parts);
  const prices = parts.flatMap((part) => dollarsOf(part, agent?.price) ?? []);
  const usd = prices.length > 0 ? Math.round(prices.reduce((sum, price) => sum + price) * 1e8) / 1e8 : null;
  return {
    usd: agent?.baseline ? 0 : usd,
    inputTokens: total?.inputTokens ?? null,
    outputTokens: total?.outputTokens ?? null,
    seconds: record.durationMs === undefined ? null : record.durationMs / 1000,
  };
}

/** A CLI that does not know a model's price reports a cost of zero, so then the user's price wins. */
export function dollarsOf(usage: Tokens, price: StoredAgent["price"]): number | undefined {
  if (usage.costUsd || !price) return usage.costUsd;
  const { inputTokens, cachedTokens, outputTokens } = usage;
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cached ?? price.input);
  return (input + outputTokens * price.output) / 1e6;
}
