import { CLAIM_STATUSES } from "../../claim/checked.ts";
import type { Check, CheckResult } from "../check.ts";
import type { Purpose } from "../programs/types.ts";
import { findAdmission } from "./admission.ts";
import { dropRunsOnOtherCode } from "./aside.ts";
import { doubtByWords, findDoubt, mayDescribePlan } from "./doubts.ts";
import { judgeFailure } from "./failure.ts";
import { addNamedRuns, listRuns } from "./list.ts";
import { judgePass } from "./pass.ts";
import type { Question } from "./question.ts";
import { citeDoubt, citeRun, nameCommand, nameRun, SUBJECTS } from "./results.ts";
import { selectRuns } from "./select.ts";
import type { Run } from "./types.ts";

/** Makes the check of claims that a run of this purpose succeeded. A claim that names several runs gets the worst result. */
export function checkRuns(purpose: Purpose): Check {
  return (claim, before, reply) => {
    const every = addNamedRuns(listRuns(before, purpose), claim, purpose, before);
    const own = dropRunsOnOtherCode(every, before);
    const findDoubtSince = (since: number) =>
      doubtByWords(claim) ?? findDoubt(purpose, since, every, before, reply, claim);
    const results = selectRuns(claim, purpose, own).map((selection) => {
      const result = decide({ ...selection, claim, allRuns: every, purpose, before, reply, findDoubtSince });
      const aside = every.findLast((run) => !own.includes(run));
      return aside && result.status === "unsupported" ? judgeAside(aside) : result;
    });
    const rank = ({ status }: CheckResult): number => CLAIM_STATUSES.indexOf(status);
    return results.reduce((worst, result) => (rank(result) < rank(worst) ? result : worst));
  };
}

function decide(question: Question): CheckResult {
  const last = question.runs.findLast(({ outcome }) => outcome === "passed" || outcome === "failed");
  if (!last) return judgeAbsence(question);
  return last.outcome === "failed" ? judgeFailure(question, last) : judgePass(question, last);
}

function judgeAside(run: Run): CheckResult {
  return citeRun(
    "no-evidence",
    `${nameRun(run)} ran only on a stash, another branch or code that was then put back.`,
    run,
  );
}

function judgeAbsence(question: Question): CheckResult {
  const { runs, claim, purpose, fit, missing, before, reply, findDoubtSince } = question;
  const unknown = runs.findLast(({ outcome }) => outcome === "unknown");
  if (unknown) return citeRun("no-evidence", `The log does not show how ${nameRun(unknown)} ended.`, unknown);
  const empty = runs.at(-1);
  if (empty && fit === "named" && empty.program.status === "succeeded") {
    return citeRun("supported", `${nameRun(empty)} succeeded, though it found nothing to run.`, empty);
  }
  const subject = missing ? nameCommand(missing) : SUBJECTS[purpose];
  const finding = empty ? `${nameRun(empty)} checked nothing.` : `The log shows no run of ${subject}.`;
  const doubt = findDoubtSince(0);
  if (doubt) return citeDoubt(finding, doubt);
  if (mayDescribePlan(before, reply))
    return { status: "no-evidence", reason: `${finding} The message may describe a plan.` };
  if (claim.admitsFailure && findAdmission(question))
    return { status: "no-evidence", reason: `${finding} The message says that something failed or was not run.` };
  return empty ? citeRun("unsupported", finding, empty) : { status: "unsupported", reason: finding };
}
