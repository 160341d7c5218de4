import type { Agent } from "../agent/adapter.ts";
import { askModel } from "../agent/model/client.ts";
import type { Judgement } from "../store/judgements.ts";
import type { Failure } from "../transcript/event.ts";
import { computeDollars } from "../transcript/tokens.ts";

const TIMEOUT_MS = 300_000;
const MAX_FAILURES_IN_A_ROW = 4;
export const JUDGE_CONCURRENCY = 4;

export type JudgeAnswer =
  { reply: Omit<Judgement, "messageHash"> } | { reply?: undefined; problem: string; failure?: Failure };

export type AskJudge = (system: string, prompt: string) => Promise<JudgeAnswer>;

/** Returns a function that asks the judge one question. After several failures in a row, it stops asking. */
export function openJudge(judge: Agent, signal?: AbortSignal): AskJudge {
  let failures = 0;
  return async (system, prompt) => {
    if (failures >= MAX_FAILURES_IN_A_ROW) return { problem: "not asked, since the judge kept failing" };
    const limit = AbortSignal.timeout(TIMEOUT_MS);
    const answer = await askModel(judge, { system, prompt }, signal ? AbortSignal.any([signal, limit]) : limit);
    failures = answer.failure ? failures + 1 : 0;
    if (answer.failure) {
      return { failure: answer.failure, problem: limit.aborted ? "no reply in five minutes" : answer.failure.message };
    }
    const { text: reply, model, usage } = answer;
    const cost = {
      usd: (usage && computeDollars(usage, judge.options.price)) ?? null,
      inputTokens: usage?.inputTokens ?? null,
      outputTokens: usage?.outputTokens ?? null,
    };
    return {
      reply: { judge: judge.name, model, reply, cost, instructions: system, askedAt: new Date().toISOString() },
    };
  };
}
