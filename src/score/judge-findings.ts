import pMap from "p-map";
import { formatPlace } from "../input/words.ts";
import type { CaseDefect, FindingCase } from "../kinds/finding-case.ts";
import { addJudgeReply } from "../store/rulings.ts";
import type { RunFile } from "../store/run-file.ts";
import { type AskJudge, JUDGE_CONCURRENCY } from "./ask-judge.ts";
import { scoreAttempts } from "./attempts.ts";
import { buildFindingQuestion, FINDING_INSTRUCTIONS, readFindingVerdict } from "./finding-question.ts";

/** A finding is never shortened to fit, since the part left out may take back the rest. */
const MAX_FINDING_LENGTH = 20_000;

interface Question {
  task: string;
  item: FindingCase;
  defect: CaseDefect;
}

/**
 * Asks about each near and each hit that nobody has ruled on, and stores the replies. Returns why each of those that
 * stay unsettled did so. The caller holds the folder's lock.
 */
export async function judgeFindings(out: string, run: RunFile, ask: AskJudge, signal?: AbortSignal): Promise<string[]> {
  const problems: string[] = [];
  const asked = new Set<string>();
  const settle = async (question: Question): Promise<void> => {
    const problem = signal?.aborted ? undefined : await askAndStore(out, question, ask);
    if (problem) problems.push(`${question.task}, ${formatPlace(question.item.file, question.item.lines)}: ${problem}`);
  };
  // A rejection frees a defect for another finding, so the attempts are matched again until no question is new.
  while (!signal?.aborted) {
    const questions: Question[] = [];
    for (const { slot, cases = [] } of scoreAttempts(out, run)) {
      for (const item of cases) {
        if (!item.defect || item.status === "unmatched" || item.ruling || asked.has(item.id)) continue;
        asked.add(item.id);
        questions.push({ task: slot.task, item, defect: item.defect });
      }
    }
    if (questions.length === 0) break;
    await pMap(questions, settle, { concurrency: JUDGE_CONCURRENCY, stopOnError: false });
  }
  return problems;
}

async function askAndStore(out: string, { task, item, defect }: Question, ask: AskJudge): Promise<string | undefined> {
  const { id, file, description } = item;
  if (description.length > MAX_FINDING_LENGTH) return "the finding is past the limit of 20,000 characters";
  const answer = await ask(FINDING_INSTRUCTIONS, buildFindingQuestion(item, defect));
  if (!answer.reply) return answer.problem;
  const accepted = readFindingVerdict(answer.reply.reply, description);
  addJudgeReply(out, id, { task, defect: defect.id, file, description }, { ...answer.reply, accepted });
  return accepted === null ? 'the reply gives no verdict of "same" or "different"' : undefined;
}
