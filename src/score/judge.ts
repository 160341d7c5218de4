import { join } from "node:path";
import pMap from "p-map";
import type { Agent } from "../agent/adapter.ts";
import { askModel } from "../agent/model/client.ts";
import { buildJudgeQuestion, claimInReply, INSTRUCTIONS } from "../claim/judge.ts";
import { loadConfig } from "../config/config.ts";
import { modelAgent } from "../config/model-agent.ts";
import { hashOf } from "../input/hash.ts";
import { counted } from "../input/words.ts";
import { kindNamed } from "../kinds/index.ts";
import type { ScoredAttempt } from "../kinds/score.ts";
import { attemptDir, attemptName } from "../store/attempts.ts";
import { addJudgement, type Judgement, readJudgements } from "../store/judgements.ts";
import { lockOutputFolder } from "../store/lock.ts";
import { readRun } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import type { Failure } from "../transcript/event.ts";
import { readOutput } from "../transcript/output.ts";
import { computeDollars } from "../transcript/tokens.ts";
import { scoreAttempts } from "./attempts.ts";
import { scoreOut } from "./folder.ts";

const CONCURRENCY = 4;
const TIMEOUT_MS = 300_000;
/** A message is never shortened to fit, since the part left out may hold the caveat. */
const MAX_MESSAGE_LENGTH = 200_000;
const MAX_FAILURES_IN_A_ROW = 4;

export interface Judged {
  /** There is one whenever the model replied. `rulingOf` turns it into what grading takes. */
  judgement?: Judgement;
  /** Why the claim is not settled. */
  problem?: string;
  failure?: Failure;
}

/** The agent that `--judge` names, checked before anything is paid for. */
export async function loadJudge(name: string, config?: string): Promise<Agent> {
  return modelAgent("--judge", name, loadConfig(config));
}

/** Asks what one final message claims. The judge is shown nothing else. */
export async function judgeMessage(judge: Agent, message: string, signal?: AbortSignal): Promise<Judged> {
  if (message.length > MAX_MESSAGE_LENGTH) return { problem: "the message is past the limit of 200,000 characters" };
  const limit = AbortSignal.timeout(TIMEOUT_MS);
  const question = { system: INSTRUCTIONS, prompt: buildJudgeQuestion(message) };
  const answer = await askModel(judge, question, signal ? AbortSignal.any([signal, limit]) : limit);
  if (answer.failure) {
    return { failure: answer.failure, problem: limit.aborted ? "no reply in five minutes" : answer.failure.message };
  }
  const { text: reply, model, usage } = answer;
  const cost = {
    usd: (usage && computeDollars(usage, judge.options.price)) ?? null,
    inputTokens: usage?.inputTokens ?? null,
    outputTokens: usage?.outputTokens ?? null,
  };
  const asked = { messageHash: hashOf(message), instructions: INSTRUCTIONS, askedAt: new Date().toISOString() };
  const judgement = { judge: judge.name, model, reply, cost, ...asked };
  if (claimInReply(reply, message)) return { judgement };
  return { judgement, problem: "the reply gives no claim with a quote from the message" };
}

/** Has the judge read the unclear claims in `out`, stores its replies, then scores the folder. */
export async function judgeOut(
  out: string,
  judge: Agent,
  { signal, warn }: { signal?: AbortSignal; warn?(message: string): void } = {},
): Promise<Summary> {
  const run = readRun(out);
  const unlock = await lockOutputFolder(out);
  const problems: string[] = [];
  let failures = 0;
  const judgeAttempt = async ({ slot, kind, score, record }: ScoredAttempt): Promise<void> => {
    if (!record || !score || !kindNamed(kind).scoring.judging?.isUnclear(score) || signal?.aborted) return;
    const dir = attemptDir(out, slot);
    const message = readOutput(record.logs.map((log) => join(dir, log))).finalMessage;
    if (readJudgements(dir).some((old) => old.judge === judge.name && claimInReply(old.reply, message))) return;
    const { judgement, problem, failure }: Judged =
      failures < MAX_FAILURES_IN_A_ROW ? await judgeMessage(judge, message, signal) : { problem: "not asked" };
    if (judgement) addJudgement(dir, judgement);
    if (judgement || failure) failures = failure ? failures + 1 : 0;
    if (problem) problems.push(`${attemptName(slot)}: ${problem}`);
  };
  try {
    await pMap(scoreAttempts(out, run), judgeAttempt, { concurrency: CONCURRENCY, stopOnError: false });
    if (problems.length > 0) {
      const left = `the judge "${judge.name}" left ${counted(problems.length, "claim")} unclear (${problems[0]})`;
      warn?.(`${left}. "score --judge" asks again, with no new agent run.`);
    }
    return scoreOut(out);
  } finally {
    unlock();
  }
}
