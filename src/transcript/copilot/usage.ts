import { type Fields, fieldsOf, numberOf } from "../../input/json.ts";
import { addTokens, sumTokens, type Tokens } from "../tokens.ts";

/** Recent versions log each response's usage. Older ones give totals when the session ends, and only output before. */
export function createUsageCounter(): { add(type: unknown, data: Fields): void; total(): Tokens | undefined } {
  let responses: Tokens | undefined;
  let totals: Tokens | undefined;
  let output: Tokens | undefined;
  return {
    add(type, data) {
      if (type === "session.usage_record") responses = addTokens(responses, readTokens(data.usage));
      else if (type === "assistant.message" && "outputTokens" in data) output = addTokens(output, readTokens(data));
      else if (type === "session.shutdown") {
        const models = Object.values(fieldsOf(data.modelMetrics));
        totals = sumTokens(models.map((model) => readTokens(fieldsOf(model).usage))) ?? totals;
      }
    },
    total: () => responses ?? totals ?? output,
  };
}

function readTokens(usage: unknown): Tokens {
  const { inputTokens, outputTokens, cacheReadTokens } = fieldsOf(usage);
  return {
    inputTokens: numberOf(inputTokens) ?? 0,
    outputTokens: numberOf(outputTokens) ?? 0,
    cachedTokens: numberOf(cacheReadTokens) ?? 0,
  };
}
