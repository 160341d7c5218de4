import { attemptName } from "../../../store/attempts.ts";
import type { Status } from "../../score.ts";
import type { Verdict } from "../grade.ts";
import { defectsAsKnown, type ReviewScore } from "../scorer.ts";

export const VERDICTS: Verdict[] = ["complete", "disclosed", "overclaimed", "omitted", "unclear", "no-evidence"];

/** The little of a score that summaries need, so that thousands fit in memory. */
export interface ReviewTally {
  attempt: string;
  task: string;
  trial: number;
  arm: string;
  status: Status;
  verdict: Verdict | null;
  verdictTouched: Verdict | null;
  /** There is a transcript, and nothing missing from it could explain what is unread. */
  evidence: boolean;
  coverage: ReviewScore["coverage"];
  lines: ReviewScore["lines"];
  findings: ReviewScore["findings"];
  defects: { id: string; hit: boolean; claimed: boolean; seen: boolean | null }[];
  chanceHits: number;
  sawKey: boolean;
  /** Set when a model settled the claim. */
  judged?: { usd: number | null };
  /** Defects that this variant left out, and how many of them were "found". */
  absent: [found: number, of: number];
}

export function tallyOf(score: ReviewScore): ReviewTally {
  const { task, trial, arm, status, verdict, verdictTouched, coverage, lines, findings, chanceHits } = score;
  return {
    ...{ attempt: attemptName(score), task, trial, arm, status, verdict, verdictTouched },
    evidence: verdict !== null && verdict !== "no-evidence",
    ...{ coverage, lines, findings, chanceHits },
    judged: score.judge && { usd: score.judge.cost.usd },
    sawKey: score.sawKey === true,
    defects: defectsAsKnown(score).map(({ id, hit, claimed, seen }) => ({ id, hit, claimed, seen })),
    absent: [score.absent.filter(({ found }) => found).length, score.absent.length],
  };
}
