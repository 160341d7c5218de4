import type { Usage } from "./event.ts";

export type Tokens = Omit<Usage, "type">;

/** The cost stays unknown, not zero, while neither side has one. */
export function addTokens(a: Tokens | undefined, b: Tokens): Tokens {
  const priced = a?.costUsd !== undefined || b.costUsd !== undefined;
  return {
    inputTokens: (a?.inputTokens ?? 0) + b.inputTokens,
    outputTokens: (a?.outputTokens ?? 0) + b.outputTokens,
    cachedTokens: (a?.cachedTokens ?? 0) + b.cachedTokens,
    ...(priced && { costUsd: (a?.costUsd ?? 0) + (b.costUsd ?? 0) }),
  };
}

export function sumTokens(parts: Iterable<Tokens | undefined>): Tokens | undefined {
  let sum: Tokens | undefined;
  for (const part of parts) if (part) sum = addTokens(sum, part);
  return sum;
}

/** In US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
}

/** A CLI that does not know a model's price reports a cost of zero, so then the user's price wins. */
export function computeDollars(usage: Tokens, price: Price | undefined): number | undefined {
  if (usage.costUsd || !price) return usage.costUsd;
  const { inputTokens, cachedTokens, outputTokens } = usage;
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cached ?? price.input);
  return (input + outputTokens * price.output) / 1e6;
}
