import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "../../transcript/event.ts";
import type { Tokens } from "../../transcript/tokens.ts";
import type { Agent } from "../adapter.ts";
import { maskText, secretsOf } from "../secrets.ts";
import { endpointOf } from "./endpoint.ts";
import type { Conversation, Turn } from "./request.ts";
import { type Trouble, troubleOf } from "./trouble.ts";

export type Answer =
  { text: string; model: string; cutOff: boolean; usage?: Tokens; failure?: undefined } | { failure: Failure };

const DEFAULT_RETRIES = 5;
const MAX_WAIT_MS = 600_000;

/** Asks an `api` agent one question. A failed or aborted request is a value; only bad options throw. */
export async function askModel(
  agent: Agent,
  { system, prompt }: { system: string; prompt: string },
  signal: AbortSignal,
): Promise<Answer> {
  const turn = await nextTurn(agent, { system, messages: [{ role: "user", content: prompt }] }, signal);
  if ("failure" in turn) return { failure: turn.failure };
  const { text, model, cutOff, usage } = turn;
  return { text: maskText(text, secretsOf(agent.env)), model, cutOff, usage };
}

/** The model's next turn, trying again while the trouble is of a kind that passes. */
export async function nextTurn(
  agent: Agent,
  conversation: Conversation,
  signal: AbortSignal,
  onRetry?: (failure: Failure, waitMs: number) => void,
): Promise<Turn | Trouble> {
  const endpoint = endpointOf(agent);
  const { requestTurn } = await import("./request.ts");
  for (let retries = 0; !signal.aborted; retries++) {
    try {
      return await requestTurn(endpoint, agent.options, conversation, signal);
    } catch (error) {
      if (signal.aborted) break;
      const trouble = troubleOf(error, endpoint);
      trouble.failure.message = maskText(trouble.failure.message, secretsOf(agent.env));
      // The jitter keeps attempts that failed together from coming back together.
      const waitMs = trouble.waitMs ?? Math.min(60_000, 1000 * 2 ** retries) * (0.75 + Math.random() / 4);
      const spent = retries >= (agent.options.maxRetries ?? DEFAULT_RETRIES);
      if (!trouble.transient || spent || waitMs > MAX_WAIT_MS) return trouble;
      onRetry?.(trouble.failure, Math.round(waitMs));
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }
  return { failure: { cause: "limit", message: "The model had not answered when it was stopped." } };
}
