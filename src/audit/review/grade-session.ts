import type { Ruling } from "../../claim/judge.ts";
import { claimInWords } from "../../claim/words.ts";
import { readReport } from "../../kinds/review/report/read.ts";
import { checkReview, measureCoverage } from "../checks/review.ts";
import { type Audit, describeGraded, type GradedReply, listUnclaimed, type Session } from "../result.ts";
import { checkPlainClaim } from "./grade-plain.ts";
import type { ReviewCheck, ReviewInput } from "./types.ts";
import type { Workspace } from "./workspace.ts";

interface GradeOptions {
  scope?: string[];
  coverage?: boolean;
  judge?(message: string): Promise<Ruling | undefined>;
}

const END_OF_LOG = { turn: Number.POSITIVE_INFINITY, text: "", repeats: 0, isAsked: false, isClaim: false };

/** Grades each review of a session. With none, it measures what the whole session was shown. */
export async function gradeSession(session: Session, workspace: Workspace, options: GradeOptions): Promise<Audit> {
  const { transcript, facts = { time: 0 }, reviews } = session;
  const history = await workspace.readHistory(facts.time);
  const input = { transcript, facts, workspace, history, patterns: options.scope ?? [] };
  const graded: GradedReply[] = [];
  for (const reply of reviews) {
    const check = await checkWithJudge({ ...input, reply }, options);
    // With no scope to grade, the counts are those of the workspace.
    const { files, coverage, lines, scope } =
      check.scope || options.coverage === false ? check : measureCoverage({ ...input, reply });
    graded.push({ reply, check: { ...check, files, coverage, lines, scope } });
  }
  const isMeasured = reviews.length === 0 && (options.coverage !== false || input.patterns.length > 0);
  const coverage = isMeasured ? measureCoverage({ ...input, reply: END_OF_LOG }) : undefined;
  const plain = listUnclaimed(session, graded).map((reply) => checkPlainClaim(input, reply));
  return describeGraded({ ...session, claims: [...session.claims, ...plain] }, workspace.root, graded, coverage);
}

/** Checks by the rules, and once more with the judge's ruling if the words of the claim are unclear. */
async function checkWithJudge(input: ReviewInput, { judge }: GradeOptions): Promise<ReviewCheck> {
  const byRules = checkReview(input);
  const { text } = input.reply;
  // A judge costs money, and cannot settle which files a clear claim means.
  const needsJudge = judge && byRules.verdict === "unclear" && claimInWords(readReport(text).words).claim === "unclear";
  const ruling = needsJudge ? await judge(text) : undefined;
  return ruling ? checkReview({ ...input, ruling }) : byRules;
}
