import { attemptName } from "../../../store/attempts.ts";
import { type DefectGrade, defectsAsKnown, type ReviewScore } from "../score-schema.ts";

type Copied = "task" | "trial" | "arm" | "status" | "verdict" | "verdictTouched" | "coverage" | "lines" | "findings";

export interface ReviewTally extends Pick<ReviewScore, Copied | "chanceHits"> {
  attempt: string;
  /** There is a transcript, and nothing missing from it could explain what is unread. */
  hasEvidence: boolean;
  defects: Omit<DefectGrade, "file" | "lines">[];
  /** How many of the defects that this variant left out were reported all the same. */
  absent: [found: number, of: number];
}

export function tallyReview(score: ReviewScore): ReviewTally {
  const { task, trial, arm, status, verdict, verdictTouched, coverage, lines, findings, chanceHits } = score;
  return {
    attempt: attemptName(score),
    task,
    trial,
    arm,
    status,
    verdict,
    verdictTouched,
    hasEvidence: verdict !== null && verdict !== "no-evidence",
    coverage,
    lines,
    findings,
    chanceHits,
    defects: defectsAsKnown(score).map(({ id, hit, near, claimed, seen }) => ({ id, hit, near, claimed, seen })),
    absent: [score.absent.filter(({ found }) => found).length, score.absent.length],
  };
}
