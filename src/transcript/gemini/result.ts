import { type Fields, fieldsOf, isRecord, numberOf, stringOf } from "../../input/json.ts";
import type { Failure } from "../event.ts";
import { classifyFailure, plainAnswer } from "../failure.ts";
import { sumTokens, type Tokens } from "../tokens.ts";

export interface Answer {
  text: string;
  failure?: Failure;
}

/** What `--output-format json` prints. */
export function geminiEnvelope(document: Fields): (Answer & { usage?: Tokens }) | undefined {
  const { response, error, stats, session_id } = document;
  const { models } = fieldsOf(stats);
  const failed = isRecord(error) && typeof error.type === "string" && typeof error.message === "string";
  const isBare = Object.keys(document).every((key) => /^(session_id|response|error|stats|warnings)$/.test(key));
  const answered = typeof response === "string" && (isRecord(models) || typeof session_id === "string");
  if (!answered && !(failed && isBare)) return undefined;
  const usage = sumTokens(
    Object.values(fieldsOf(models)).map((model) => {
      const { prompt, candidates, ...rest } = fieldsOf(fieldsOf(model).tokens);
      return readTokens({ ...rest, input: prompt, output: candidates });
    }),
  );
  const answer = isRecord(error) ? errorAnswer(error) : plainAnswer(stringOf(response) ?? "");
  return { ...answer, ...(usage && { usage }) };
}

export function errorAnswer({ type, message, code }: Fields): Answer {
  const text = stringOf(message) || "Gemini CLI ended with an error.";
  const isLimit = type === "FatalTurnLimitedError" || /^(reached max|maximum) session turns/i.test(text);
  if (isLimit) return { text: "", failure: { cause: "limit", message: text } };
  // The CLI adds advice to a 429 and drops its status.
  const status = type === "TerminalQuotaError" ? 402 : /request a quota increase/.test(text) ? 429 : code;
  return { text: "", failure: classifyFailure(text, type, status) };
}

/** The tokens of one response. Thinking is billed as output, but counted apart from it. */
export function readTokens({ input, output, cached, thoughts, tool }: Fields): Tokens {
  return {
    inputTokens: (numberOf(input) ?? 0) + (numberOf(tool) ?? 0),
    outputTokens: (numberOf(output) ?? 0) + (numberOf(thoughts) ?? 0),
    cachedTokens: numberOf(cached) ?? 0,
  };
}

/** The `stats` that close a stream, subagents included. Thinking shows only in the total. */
export function readTotals(stats: Fields): Tokens | undefined {
  const inputTokens = numberOf(stats.input_tokens);
  if (!inputTokens) return undefined;
  const outputTokens = Math.max(numberOf(stats.output_tokens) ?? 0, (numberOf(stats.total_tokens) ?? 0) - inputTokens);
  return { inputTokens, outputTokens, cachedTokens: numberOf(stats.cached) ?? 0 };
}
