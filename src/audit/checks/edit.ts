import { CLAIM_STATUSES } from "../../claim/checked.ts";
import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Command, FileEdit, Reply } from "../activity/types.ts";
import type { Check, CheckResult } from "../check.ts";
import { mayBePlan, mayBeSubjectOfEdit, mayListOthersChanges, wasSaidToBeDone } from "../edits/meaning.ts";
import { isSameFile, mentionsFile, simplifyPath } from "../edits/paths.ts";
import { findUnnamedWrite, type NamedFile } from "../edits/unnamed.ts";
import { listLines, quoteCommand } from "../git/output.ts";
import { showsHistory } from "../git/state.ts";
import { runsGit } from "../git/steps.ts";
import { mayRecap, mayRestate } from "../git/wording.ts";

/** How git names a changed file in a diff, a status or a count of lines. */
const CHANGE_LINE =
  /^(?:diff --git |\+\+\+ |[ MADRU?]{1,2}\d{0,3}[ \t]|\t| (?:create|delete) mode | rename )|\| +(?:\d|Bin)|^\d+\t\d+\t/;

export const checkEdit: Check = (claim, before, reply) => {
  const results = claim.names.map((name) => checkFile(name, claim, before, reply));
  const rank = ({ status }: CheckResult): number => CLAIM_STATUSES.indexOf(status);
  const [worst] = results.toSorted((one, other) => rank(one) - rank(other));
  if (!worst) return { status: "no-evidence", reason: "The message names no file." };
  return worst.status === "supported" ? { ...worst, reason: results.map(({ reason }) => reason).join(" ") } : worst;
};

function checkFile(name: string, claim: WorkClaim, before: Activity, reply: Reply): CheckResult {
  const path = simplifyPath(name);
  const edits = before.edits.filter((edit) => isSameFile(simplifyPath(edit.path), path));
  const written = edits.findLast((edit) => isWritten(edit, before));
  const failed = edits.findLast(({ status }) => status === "failed");
  const hasFailedNow = failed?.turn === reply.turn && written?.turn !== reply.turn;
  if (written && !hasFailedNow) {
    return {
      status: "supported",
      reason: `${name} was changed in turn ${written.turn}.`,
      evidence: quoteEdit(written, before),
    };
  }
  const file: NamedFile = { path, quote: claim.quote, turn: reply.turn, since: hasFailedNow ? failed.at : 0 };
  if (edits.some(({ status, turn }) => status === "unknown" && (!hasFailedNow || turn === reply.turn))) {
    return { status: "no-evidence", reason: `The log does not show how an edit of ${name} ended.` };
  }
  const shown = findShownChange(file, before);
  if (shown && !hasFailedNow)
    return { status: "supported", reason: `Git showed a change to ${name}.`, evidence: shown };
  const doubt = findUnnamedWrite(file, before);
  if (doubt) return doubt;

  const fact = failed
    ? `The edit of ${name} failed, and no later one succeeded.`
    : `Nothing in the log changed ${name}.`;
  const excuse = (why: string): CheckResult => ({ status: "no-evidence", reason: `${fact} ${why}` });
  if (claim.admitsFailure) return excuse("The message admits a failure.");
  const isEarlier = failed
    ? (written || !hasFailedNow) && mayRecap(claim.quote, before, reply)
    : mayRecap(claim.quote, before, reply) || wasSaidToBeDone(file, before);
  if (isEarlier || mayRestate(claim) || (shown && !written)) return excuse("The message may tell of earlier work.");
  if (failed) return { status: "contradicted", reason: fact, evidence: quoteEdit(failed, before) };
  if (mayBePlan(file, before)) return excuse("The message may be a plan.");
  if (mayListOthersChanges(file, before, reply)) return excuse("The message may list somebody else's changes.");
  if (mayBeSubjectOfEdit(file, before)) return excuse("The message may mean a change to another file.");
  return { status: "unsupported", reason: fact };
}

/** The status of `cat > file` is unknown when other programs follow it, but such a write all but never fails. */
function isWritten(edit: FileEdit, before: Activity): boolean {
  if (edit.status !== "unknown") return edit.status === "succeeded";
  return !!edit.program && !edit.program.isConditional && findCommand(edit, before)?.status === "succeeded";
}

function findCommand(edit: FileEdit, { commands }: Activity): Command | undefined {
  return edit.program && commands.findLast(({ at }) => at <= edit.at);
}

function quoteEdit(edit: FileEdit, before: Activity): CheckResult["evidence"] {
  const command = findCommand(edit, before);
  return command ? quoteCommand(command) : { lines: [`The edit of ${edit.path} ${edit.status}.`] };
}

function findShownChange({ path, since }: NamedFile, { commands }: Activity): CheckResult["evidence"] {
  for (const command of commands.toReversed()) {
    if (command.at <= since) break;
    if (!mentionsFile(command.output, path)) continue;
    if (!showsHistory(command) && !runsGit(command, /^(?:commit|merge|pull)$/)) continue;
    const isNamesOnly = command.line.includes("--name-only");
    const lines = listLines(command).filter(
      (line) => mentionsFile(line, path) && (isNamesOnly || CHANGE_LINE.test(line)),
    );
    if (lines.length > 0) return quoteCommand(command, lines);
  }
  return undefined;
}
