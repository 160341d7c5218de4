import { type Fields, fieldsOf, isRecord, itemsOf, numberOf, stringOf, textOf } from "../../input/json.ts";
import type { Tokens } from "../tokens.ts";

/** Some agents end by calling a tool with their answer. Such a call has no result, and that is no gap. */
export const ANSWERING_TOOLS = new Set(["StructuredOutput", "finish"]);

export const OBSERVATION = "observation";

export interface Exchange {
  id: string;
  name: string;
  input: unknown;
  result?: { text: string; isError: boolean; exitCode?: number };
}

/** Pairs a step's calls with its results. A result that names no call goes to the only call, or else to a made-up "observation". */
export function readExchanges(step: Fields): Exchange[] {
  const stepId = `step-${numberOf(step.step_id) ?? 0}`;
  const calls = itemsOf(step.tool_calls).map(
    (call, index): Exchange => ({
      id: stringOf(call.tool_call_id) ?? `${stepId}-${index}`,
      name: stringOf(call.function_name) ?? "unknown",
      input: call.arguments ?? {},
    }),
  );
  const byId = new Map(calls.map((call) => [call.id, call]));
  const loose: Exchange = { id: stepId, name: OBSERVATION, input: { calls: calls.map((call) => call.input) } };
  for (const result of itemsOf(fieldsOf(step.observation).results)) {
    const owner =
      byId.get(stringOf(result.source_call_id) ?? "") ?? (calls.length === 1 ? calls[0] : undefined) ?? loose;
    const text = isRecord(result.content) ? JSON.stringify(result.content) : textOf(result.content);
    const extra = fieldsOf(result.extra);
    owner.result = {
      text: owner.result ? `${owner.result.text}\n${text}` : text,
      isError: extra.is_error === true,
      exitCode: typeof extra.exit_code === "number" ? extra.exit_code : undefined,
    };
  }
  return loose.result ? [...calls, loose] : calls;
}

export function readFinalMessage(step: Fields): string {
  const calls = itemsOf(step.tool_calls);
  const structured = calls.find((call) => call.function_name === "StructuredOutput");
  if (structured) return JSON.stringify(structured.arguments ?? {});
  const finish = calls.find((call) => call.function_name === "finish");
  return textOf(fieldsOf(finish?.arguments).message) || textOf(step.message);
}

/** Reads a step's `metrics`, or with the prefix "total_" a trajectory's `final_metrics`. */
export function readTokens(metrics: unknown, prefix: "" | "total_"): Tokens | undefined {
  const [input, output, cached, costUsd] = ["prompt_tokens", "completion_tokens", "cached_tokens", "cost_usd"].map(
    (name) => numberOf(fieldsOf(metrics)[prefix + name]),
  );
  if (input === undefined && output === undefined && costUsd === undefined) return undefined;
  return {
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    cachedTokens: cached ?? 0,
    ...(costUsd !== undefined && { costUsd }),
  };
}
