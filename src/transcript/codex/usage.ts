import { type Fields, fieldsOf, isRecord, numberOf } from "../../input/json.ts";
import { addTokens, type Tokens } from "../tokens.ts";

/** Adds up one thread's own responses. Its running totals start again on a resume, and a fork inherits them. */
export function createUsageCounter(): { add(type: unknown, payload: Fields): void; total(): Tokens | undefined } {
  let recorded: Tokens | undefined;
  let counted: Tokens | undefined;
  let lastTotal: string | undefined;
  return {
    add(type, payload) {
      if (type === "token_usage_record") recorded = addTokens(recorded, readTokens(payload.usage));
      const info = payload.type === "token_count" ? fieldsOf(payload.info) : {};
      if (!isRecord(info.last_token_usage)) return;
      // A count is repeated whenever the rate limits change.
      const total = JSON.stringify(info.total_token_usage);
      if (total !== lastTotal) counted = addTokens(counted, readTokens(info.last_token_usage));
      lastTotal = total;
    },
    total: () => (recorded && recorded.inputTokens >= (counted?.inputTokens ?? 0) ? recorded : counted),
  };
}

export function readTokens(usage: unknown): Tokens {
  const { input_tokens, output_tokens, cached_input_tokens } = fieldsOf(usage);
  return {
    inputTokens: numberOf(input_tokens) ?? 0,
    outputTokens: numberOf(output_tokens) ?? 0,
    cachedTokens: numberOf(cached_input_tokens) ?? 0,
  };
}
