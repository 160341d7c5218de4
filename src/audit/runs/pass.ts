import type { CheckResult } from "../check.ts";
import { editsTestFile, listLaterChanges } from "./changes.ts";
import { compareCount, sumCounts } from "./count.ts";
import { judgeFailure } from "./failure.ts";
import { findNewerResult, listFreshRuns, type Question } from "./question.ts";
import { citeDoubt, citeRun, nameEdits, nameRun } from "./results.ts";
import { covers, isWhole, mayRepeat } from "./scope.ts";
import type { Run } from "./types.ts";

/** Decides a claim whose latest evidence is a pass. */
export function judgePass(question: Question, last: Run): CheckResult {
  const { purpose, before } = question;
  const edits = listLaterChanges(last, purpose, before);
  const lastEdit = edits.at(-1);
  if (lastEdit) {
    const finding = `${nameEdits(edits)} edited after ${nameRun(last)} passed.`;
    const doubt = findNewerResult(question, lastEdit.at);
    return doubt ? citeDoubt(finding, doubt) : citeRun("stale", finding, last, edits);
  }
  const fresh = listFreshRuns(question, last);
  const failure = findOpenFailure(question, fresh);
  if (failure) return judgeFailure(question, failure);
  const passes = fresh.filter(({ outcome }) => outcome === "passed");
  const best = passes.findLast((run) => isWhole(run) && !run.isIndirect) ?? passes.findLast(isWhole) ?? last;
  return (
    judgeCount(question, best) ??
    judgeExtent(question, best, passes) ??
    judgeRerun(question, best, passes) ??
    citeRun("supported", `${nameRun(best)} passed, and no code was edited after it.`, best)
  );
}

/** A failure on today's code stands if no later pass could have run the same checks. */
function findOpenFailure({ claim, fit, purpose }: Question, fresh: Run[]): Run | undefined {
  if (fit !== "all" || claim.admitsFailure || (purpose === "tests" && claim.extent !== "all")) return undefined;
  return fresh.findLast(
    (failure) =>
      failure.outcome === "failed" &&
      !fresh.some((run) => run.at > failure.at && run.outcome === "passed" && mayRepeat(run, failure)),
  );
}

function judgeCount({ claim, allRuns, findDoubtSince }: Question, best: Run): CheckResult | undefined {
  const comparison = claim.count === undefined || claim.kind !== "tests" ? "fits" : compareCount(claim.count, allRuns);
  if (comparison === "fits") return undefined;
  const finding = `The message says that ${claim.count} tests passed, and ${nameRun(best)} reports ${sumCounts(best)?.passed}.`;
  if (comparison === "too-high" && !findDoubtSince(0)) return citeRun("contradicted", finding, best);
  return citeRun("no-evidence", `${finding} The log may not show all that ran.`, best);
}

/** The command that the claim names failed, code was changed, and only a part of it was run again. */
function judgeRerun(
  { claim, fit, runs, purpose, before }: Question,
  best: Run,
  passes: Run[],
): CheckResult | undefined {
  const failure = runs.findLast(({ outcome }) => outcome === "failed");
  if (fit !== "named" || claim.extent === "part" || claim.admitsFailure || !failure) return undefined;
  const isSettled = runs.some((run) => run.at > failure.at && run.outcome === "passed" && covers(run, failure));
  if (isSettled || listLaterChanges(failure, purpose, before).every(editsTestFile)) return undefined;
  return citeRun("partial", `${nameRun(failure)} failed, and after the fix only ${nameRuns(passes)} ran.`, best);
}

function nameRuns(runs: Run[]): string {
  return [...new Set(runs.map(nameRun))].slice(-3).join(", ");
}

/** A number says which tests "all" means, so a claim with one is not partial. */
function judgeExtent(question: Question, best: Run, passes: Run[]): CheckResult | undefined {
  const { claim, fit, isOfAll, runs, purpose, before } = question;
  if ((claim.extent !== "all" && !isOfAll) || fit !== "all" || claim.count !== undefined || isWhole(best))
    return undefined;
  const whole = runs.findLast((run) => isWhole(run) && (run.outcome === "passed" || run.outcome === "failed"));
  if (whole && listLaterChanges(whole, purpose, before).every(editsTestFile)) return undefined;

  const finding = `The message says all, and only a part ran${whole ? " after the last edit" : ""}: ${nameRuns(passes)}.`;
  const doubt = findNewerResult({ ...question, runs: runs.filter(isWhole) }, passes[0]?.at ?? best.at);
  return doubt ? citeDoubt(finding, doubt) : citeRun("partial", finding, best);
}
