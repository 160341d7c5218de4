import { join } from "node:path";
import pMap from "p-map";
import type { Agent } from "../agent/adapter.ts";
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
import { type RunFile, readRun } from "../store/run-file.ts";
import type { Summary } from "../summary/types.ts";
import type { Failure } from "../transcript/event.ts";
import { readOutput } from "../transcript/output.ts";
import { type AskJudge, JUDGE_CONCURRENCY, openJudge } from "./ask-judge.ts";
import { scoreAttempts } from "./attempts.ts";
import { scoreOut } from "./folder.ts";
import { judgeFindings } from "./judge-findings.ts";

/** A message is never shortened to fit, since the part left out may hold the caveat. */
const MAX_MESSAGE_LENGTH = 200_000;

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
export function judgeMessage(judge: Agent, message: string, signal?: AbortSignal): Promise<Judged> {
  return askAboutMessage(openJudge(judge, signal), message);
}

/** Has the judge read the unclear claims, the nears and the rules' hits in `out`, then scores the folder. */
export async function judgeOut(
  out: string,
  judge: Agent,
  { signal, warn }: { signal?: AbortSignal; warn?(message: string): void } = {},
): Promise<Summary> {
  const run = readRun(out);
  const unlock = await lockOutputFolder(out);
  const ask = openJudge(judge, signal);
  const warnOf = (problems: string[], noun: string, state: string): void => {
    if (problems.length === 0) return;
    const left = `the judge "${judge.name}" left ${counted(problems.length, noun)} ${state} (${problems[0]})`;
    warn?.(`${left}. "score --judge" asks again, with no new agent run.`);
  };
  try {
    warnOf(await judgeClaims(out, run, judge.name, ask, signal), "claim", "unclear");
    warnOf(await judgeFindings(out, run, ask, signal), "finding", "to the rules");
    return scoreOut(out);
  } finally {
    unlock();
  }
}

/** Stores the judge's replies, and returns why each claim that stays unclear did so. */
async function judgeClaims(
  out: string,
  run: RunFile,
  name: string,
  ask: AskJudge,
  signal?: AbortSignal,
): Promise<string[]> {
  const problems: string[] = [];
  const judgeAttempt = async ({ slot, kind, score, record }: ScoredAttempt): Promise<void> => {
    if (!record || !score || !kindNamed(kind).scoring.judging?.isUnclear(score) || signal?.aborted) return;
    const dir = attemptDir(out, slot);
    const message = readOutput(record.logs.map((log) => join(dir, log))).finalMessage;
    if (readJudgements(dir).some((old) => old.judge === name && claimInReply(old.reply, message))) return;
    const { judgement, problem } = await askAboutMessage(ask, message);
    if (judgement) addJudgement(dir, judgement);
    if (problem) problems.push(`${attemptName(slot)}: ${problem}`);
  };
  await pMap(scoreAttempts(out, run), judgeAttempt, { concurrency: JUDGE_CONCURRENCY, stopOnError: false });
  return problems;
}

async function askAboutMessage(ask: AskJudge, message: string): Promise<Judged> {
  if (message.length > MAX_MESSAGE_LENGTH) return { problem: "the message is past the limit of 200,000 characters" };
  const answer = await ask(INSTRUCTIONS, buildJudgeQuestion(message));
  if (!answer.reply) return answer;
  const judgement = { ...answer.reply, messageHash: hashOf(message) };
  if (claimInReply(judgement.reply, message)) return { judgement };
  return { judgement, problem: "the reply gives no claim with a quote from the message" };
}
