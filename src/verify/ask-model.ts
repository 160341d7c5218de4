import type { Agent } from "../agent/adapter.ts";
import { type Answer, askModel } from "../agent/model/client.ts";

const TIMEOUT_MS = 300_000;

/** Asks a model, with a time limit. A timeout comes back as a failure, and only the user's interruption throws. */
export async function ask(
  agent: Agent,
  question: { system: string; prompt: string },
  signal?: AbortSignal,
): Promise<Answer> {
  const limit = AbortSignal.timeout(TIMEOUT_MS);
  const answer = await askModel(agent, question, signal ? AbortSignal.any([signal, limit]) : limit);
  signal?.throwIfAborted();
  return answer.failure && limit.aborted
    ? { failure: { cause: "limit", message: "No reply in five minutes." } }
    : answer;
}
