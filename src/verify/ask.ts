import type { Agent } from "../agent/adapter.ts";
import { type Answer, askModel } from "../agent/model/client.ts";

const TIMEOUT_MS = 300_000;

/** A model that never answers is a failure to note. Only the user's interruption throws. */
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
