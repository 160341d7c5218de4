import type { CheckResult } from "../check.ts";
import { findAdmission, mentionsTrouble } from "./admission.ts";
import { editsTestFile, listLaterChanges } from "./changes.ts";
import { listInvocations } from "./invocations.ts";
import { findNewerResult, listFreshRuns, type Question } from "./question.ts";
import { citeDoubt, citeRun, nameEdits, nameRun } from "./results.ts";
import { covers, splitWords } from "./scope.ts";
import type { Invocation, Run } from "./types.ts";

/** The message speaks of a failure that the agent brought about to prove a test. */
const ON_PURPOSE =
  /\bfail\w* (?:\w+ ){0,3}(?:without|before|against|on) (?:the |my |this )?(?:fix|change|patch|old|main|master)|\bmutation[- ]test/i;

const WHOLE_SUITE = /\b(?:full|whole|entire) ((?:\S+ ){0,2}?)(?:test )?suite\b(?! (?:in|for|of)\b)/i;
const OWN_FILES = /\b(?:my|our|new|changed|touched|modified|edited|these|this file)\b/i;

/** Decides a claim whose latest evidence is a failure. */
export function judgeFailure(question: Question, failure: Run): CheckResult {
  const { claim, purpose, before, reply, fit, runs } = question;
  const name = nameRun(failure);
  const admission = findAdmission(question, failure);
  if (admission === "sure" && claim.admitsFailure) {
    return citeRun("supported", `${name} failed, and the message says that something failed.`, failure);
  }
  if (admission) {
    return citeRun("no-evidence", `${name} failed, and it is not clear whether the message admits it.`, failure);
  }
  if (claim.isImplied && !isHidden(failure, question))
    return citeRun("no-evidence", `${name} failed, and the message does not say that it passed.`, failure);
  const doubt = findNewerResult(question, failure.at);
  if (doubt) return citeDoubt(`${name} failed, but that may not be the latest result.`, doubt);
  const edits = listLaterChanges(failure, purpose, before);
  if ((edits.length > 0 && ON_PURPOSE.test(reply.text)) || isThrowaway(failure, question)) {
    return citeRun("no-evidence", `${name} failed, perhaps on purpose, and the code was then changed.`, failure, edits);
  }
  const hasOtherPass = listFreshRuns(question, failure).some(
    (run) => run.outcome === "passed" && !isRerun(run, failure),
  );
  const isSharedWithOthers = failure.isShared && runs.filter(({ command }) => command === failure.command).length < 2;
  // A run with no summary may have failed to start, as one that needs a browser does in a sandbox.
  const isOtherSuite = hasOtherPass && fit === "all" && claim.extent !== "all" && failure.closings.length === 0;
  if (
    isSharedWithOthers ||
    isOtherSuite ||
    isInOtherFiles(failure, question) ||
    (fit === "guessed" && !isOfWholeRun(failure, question) && (hasOtherPass || isPartOfFailedRun(failure, question)))
  ) {
    return citeRun("no-evidence", `${name} failed, but perhaps not in the part that the claim is about.`, failure);
  }
  const after = edits.length > 0 ? ` ${nameEdits(edits)} edited after it, and it was not run again.` : "";
  return citeRun("contradicted", `The last run of ${name} failed.${after}`, failure, edits);
}

/** "All green", or a list of commands run, hides a failure if that was the turn's last check and no trouble is mentioned. */
function isHidden(failure: Run, { before, reply, fit }: Question): boolean {
  const isCheck = ({ role }: Invocation): boolean => role.purposes.length > 0 || (role.isOpaque && role.tool !== "git");
  const isLastCheck = !before.commands.some(
    (command) => command.at > failure.at && listInvocations(command).some(isCheck),
  );
  return failure.command.turn === reply.turn && (fit === "named" || isLastCheck) && !mentionsTrouble(reply.text);
}

/** After a wider pass, a narrow run failed and only tests were then changed: a test written to show a bug, and removed. */
function isThrowaway(failure: Run, { before, runs }: Question): boolean {
  const later = before.edits.filter(({ at }) => at > failure.at);
  const isAfterWiderPass = runs.some(
    (run) => run.outcome === "passed" && covers(run, failure) && !covers(failure, run),
  );
  return isAfterWiderPass && later.length > 0 && later.every(editsTestFile);
}

/** "No errors in the changed files" can be true of a run that fails in others. */
function isInOtherFiles({ command }: Run, { claim, purpose, before }: Question): boolean {
  if (purpose === "tests" || !OWN_FILES.test(claim.quote)) return false;
  return !before.edits.some(({ path }) => command.output.includes(path.split(/[/\\]/).at(-1) ?? path));
}

function isRerun(run: Run, other: Run): boolean {
  const describe = ({ role }: Run): string => `${role.tool} ${role.tasks} ${role.subset}`;
  return describe(run) === describe(other);
}

/** "The new tests pass" can be true of a run in which other tests failed. */
function isPartOfFailedRun({ role }: Run, { purpose }: Question): boolean {
  return purpose === "tests" && role.subset.length === 0;
}

/** "The full race suite passes" is about all of a run with `-race`. "The full cart suite" may be a part of it. */
function isOfWholeRun({ program }: Run, { claim }: Question): boolean {
  const qualifier = claim.kind === "tests" ? WHOLE_SUITE.exec(claim.quote)?.[1] : undefined;
  const ran = splitWords(program.words.join(" "));
  return qualifier !== undefined && splitWords(qualifier).every((word) => ran.includes(word));
}
