import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "../../transcript/event.ts";
import type { Tokens } from "../../transcript/tokens.ts";
import type { Agent } from "../adapter.ts";
import { findSecrets, maskText } from "../secrets.ts";
import { connect } from "./connection.ts";
import { type Endpoint, resolveEndpoint } from "./endpoint.ts";
import { describeFailedRequest, describeRefusal, type FailedRequest } from "./failure.ts";
import type { Conversation, Turn } from "./request.ts";

export type Answer =
  { text: string; model: string; cutOff: boolean; usage?: Tokens; failure?: undefined } | { failure: Failure };

const DEFAULT_RETRIES = 5;
const MAX_WAIT_MS = 600_000;
const REPLY_LIMITS = [32_000, 16_384, 8192, 4096];

/** Asks an `api` agent one question. A failed or aborted request is returned as a failure. Only bad options throw. */
export async function askModel(
  agent: Agent,
  { system, prompt }: { system: string; prompt: string },
  signal: AbortSignal,
): Promise<Answer> {
  const turn = await requestWithRetries(agent, { system, messages: [{ role: "user", content: prompt }] }, signal);
  if ("failure" in turn) return { failure: turn.failure };
  const { text, model, cutOff, usage, refusal } = turn;
  if (refusal !== undefined) return { failure: describeRefusal(maskText(refusal, findSecrets(agent.env))) };
  return { text: maskText(text, findSecrets(agent.env)), model, cutOff, usage };
}

/** Requests the model's next turn, and retries after a transient failure. */
export async function requestWithRetries(
  agent: Agent,
  conversation: Conversation,
  signal: AbortSignal,
  onRetry?: (failure: Failure, waitMs: number) => void,
): Promise<Turn | FailedRequest> {
  const endpoint = resolveEndpoint(agent);
  const { requestTurn } = await import("./request.ts");
  const send = await connect(agent, endpoint);
  const limits = listReplyLimits(agent, endpoint);
  for (let retries = 0; !signal.aborted; ) {
    try {
      return await requestTurn(endpoint, { ...agent.options, maxTokens: limits[0] }, send, conversation, signal);
    } catch (error) {
      if (signal.aborted) break;
      const failed = describeFailedRequest(error, endpoint);
      if ((failed.overflow || failed.limitTooHigh) && limits.length > 1) {
        limits.shift();
        continue;
      }
      failed.failure.message = maskText(failed.failure.message, findSecrets(agent.env));
      // The jitter keeps attempts that failed together from retrying together.
      const waitMs = failed.waitMs ?? Math.min(60_000, 1000 * 2 ** retries) * (0.75 + Math.random() / 4);
      const isOutOfRetries = retries >= (agent.options.maxRetries ?? DEFAULT_RETRIES);
      if (!failed.transient || isOutOfRetries || waitMs > MAX_WAIT_MS) return failed;
      retries++;
      onRetry?.(failed.failure, Math.round(waitMs));
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }
  return { failure: { cause: "limit", message: "The model had not answered when it was stopped." } };
}

/**
 * The limits on a reply's tokens, to try in order. Anthropic's protocol demands one, and the SDK knows only those of
 * Claude 4 and later.
 */
function listReplyLimits({ options }: Agent, { provider, model }: Endpoint): number[] {
  if (options.maxTokens) return [options.maxTokens];
  return provider === "anthropic" && !/claude-(?!3)/.test(model) ? [...REPLY_LIMITS] : [];
}
