import { type Fields, fieldsOf, isRecord, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { Failure } from "../event.ts";
import { classifyFailure, plainAnswer } from "../failure.ts";
import { sumTokens, type Tokens } from "../tokens.ts";

export interface Answer {
  text: string;
  failure?: Failure;
}

/** What `--output-format json` prints: the stream's last record, alone. */
export function claudeEnvelope(document: Fields): (Answer & { usage?: Tokens }) | undefined {
  if (document.type !== "result" || !("subtype" in document || "result" in document)) return undefined;
  const usage = readTotals(document);
  return { ...readAnswer(document), ...(usage && { usage }) };
}

/** Reads a `result` record. An API error has the subtype "success", so `is_error` decides too. */
export function readAnswer(result: Fields): Answer {
  const subtype = stringOf(result.subtype) ?? "";
  const text = textOf(result.result);
  if (result.is_error === true || subtype.startsWith("error")) {
    const message = text || textOf(result.errors) || `Claude Code ended with ${subtype || "an error"}.`;
    const failure: Failure = /^error_max_(turns|budget)/.test(subtype)
      ? { cause: "limit", message }
      : classifyFailure(message, result.api_error_status, result.api_error_type);
    return { text: "", failure };
  }
  const structured = result.structured_output;
  return structured === undefined || structured === null ? plainAnswer(text) : { text: JSON.stringify(structured) };
}

/** The running totals in a `result` or `cost-state` record. Unlike `usage`, `modelUsage` includes subagents. */
export function readTotals(record: Fields): Tokens | undefined {
  const models = Object.values(fieldsOf(record.modelUsage)).filter(isRecord);
  const tokens =
    sumTokens(
      models.map((m) => tokensFrom(m.inputTokens, m.cacheCreationInputTokens, m.cacheReadInputTokens, m.outputTokens)),
    ) ?? readTokens(record.usage);
  const costUsd = numberOf(record.total_cost_usd ?? record.totalCostUSD ?? record.cost_usd);
  return costUsd === undefined ? tokens : { inputTokens: 0, outputTokens: 0, cachedTokens: 0, ...tokens, costUsd };
}

/** The `usage` of one API response. */
export function readTokens(usage: unknown): Tokens | undefined {
  if (!isRecord(usage)) return undefined;
  return tokensFrom(
    usage.input_tokens,
    usage.cache_creation_input_tokens,
    usage.cache_read_input_tokens,
    usage.output_tokens,
  );
}

function tokensFrom(fresh: unknown, written: unknown, cached: unknown, output: unknown): Tokens {
  const cachedTokens = numberOf(cached) ?? 0;
  const inputTokens = (numberOf(fresh) ?? 0) + (numberOf(written) ?? 0) + cachedTokens;
  return { inputTokens, outputTokens: numberOf(output) ?? 0, cachedTokens };
}
