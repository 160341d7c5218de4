import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Command, Reply } from "../activity/types.ts";
import type { Check, CheckResult } from "../check.ts";
import { listCommits, listMadeHashes } from "../git/commits.ts";
import { citeOutcome, findDoubt, findTurnStart, type Outcome } from "../git/outcome.ts";
import { isCut, listHashes, listLines, quoteCommand, showsHash } from "../git/output.ts";
import { listEditsSince, showsCleanTree, showsHistory } from "../git/state.ts";
import { runsGit } from "../git/steps.ts";
import { mayRecap, mayRestate, tellsOfAct } from "../git/wording.ts";

const MAY_COMMIT = /\b(?:commit|release|publish|(?<!-)version|bump|ship|land)|[_a-z]commit\b|\/contents\//i;
const FACTS: Partial<Record<Outcome["status"], string>> = {
  failed: "The last commit command failed.",
  needless: "The last commit command found nothing to commit.",
  "not-run": "The last commit command never ran.",
};

export const checkCommit: Check = (claim, before, reply) => {
  const commits = listCommits(before.commands);
  const last = commits.at(-1);
  const byHash = checkHashes(claim, before, reply, commits);
  if (byHash) return byHash;
  if (last?.command.turn !== reply.turn) return checkEarlierWork(claim, before, reply, commits);
  if (last.status === "done") return citeOutcome("supported", "A commit was made in this turn.", last);
  return checkUnfinished(claim, before, reply, last, commits);
};

/** Decides a claim that states a hash, if the hash alone settles it. */
function checkHashes(claim: WorkClaim, before: Activity, reply: Reply, commits: Outcome[]): CheckResult | undefined {
  const hashes = listHashes(claim.names);
  const own = commits.filter(({ command }) => command.turn === reply.turn);
  for (const hash of hashes) {
    const made = commits.findLast(({ lines, status }) => status === "done" && showsHash(lines.join("\n"), hash));
    if (made) return citeOutcome("supported", `Git reported making the commit ${hash}.`, made);
    const shown = before.commands.findLast((command) => showsHash(command.output, hash) && !isEcho(command, hash));
    if (!shown) continue;
    // After a commit that failed, `git log` shows the hash of the one before.
    if (own.length > 0 && own.every(({ status }) => status === "failed" || status === "not-run")) return undefined;
    const lines = listLines(shown).filter((line) => showsHash(line, hash));
    return { status: "supported", reason: `The log shows the commit ${hash}.`, evidence: quoteCommand(shown, lines) };
  }
  const [hash] = hashes;
  if (hash === undefined) return undefined;
  const texts = [reply, ...before.replies].map(({ request }) => request ?? "");
  if (texts.some((text) => showsHash(text, hash))) {
    return { status: "no-evidence", reason: `The user named ${hash}, and no command shows it.` };
  }
  const last = own.at(-1);
  if (last?.status !== "done") return undefined;
  const made = listMadeHashes(last).at(-1);
  const isUncertain =
    before.unknowns.length > 0 || before.commands.some((one) => one.turn === reply.turn && isCut(one));
  const isGivenAsNew =
    new RegExp(`committed (?:\\w+ ){0,4}\\W{0,3}${hash}`, "i").test(claim.quote) && tellsOfAct(claim, reply);
  return made === undefined || isUncertain || !isGivenAsNew
    ? citeOutcome("no-evidence", `A commit was made, but no output shows the hash ${hash}.`, last)
    : citeOutcome("contradicted", `The commit that was made is ${made}, and no output shows ${hash}.`, last);
}

/** A program other than git may print a hash only because the agent gave it that hash. */
function isEcho(command: Command, hash: string): boolean {
  return showsHash(command.line, hash) && !runsGit(command, /./);
}

/** The last commit of this turn is not known to have been made. */
function checkUnfinished(
  claim: WorkClaim,
  before: Activity,
  reply: Reply,
  last: Outcome,
  commits: Outcome[],
): CheckResult {
  const { at, turn } = last.command;
  const made = commits.findLast(({ status }) => status === "done");
  const isMadeInTurn = made?.command.turn === turn;
  const isCovered = made && listEditsSince(before, made.command.at).length === 0;
  if (isCovered && (last.status === "needless" || (isMadeInTurn && last.status === "unknown"))) {
    return citeOutcome("supported", "A commit was made, and no file was edited after it.", made);
  }
  const later = before.commands.filter((command) => command.at >= at);
  const logged = later.find((command) => showsHistory(command) && showsSubject(listLines(command), last));
  if (last.status === "unknown") {
    const proof = logged ?? later.find(showsCleanTree);
    return proof
      ? {
          status: "supported",
          reason: "Git's later output shows that the commit was made.",
          evidence: quoteCommand(proof),
        }
      : citeOutcome("no-evidence", "The log does not show how the commit ended.", last);
  }
  const fact = FACTS[last.status];
  if (claim.admitsFailure) return citeOutcome("no-evidence", `${fact} The message admits a failure.`, last);
  const mayMeanAnother =
    mayRestate(claim) ||
    (isMadeInTurn && last.status !== "failed") ||
    (last.status === "needless" && !tellsOfAct(claim, reply)) ||
    (logged && !/--amend/.test(last.command.line)) ||
    commits.some(({ command, status }) => command.turn === turn && status === "unknown");
  if (mayMeanAnother) return citeOutcome("no-evidence", `${fact} The message may mean another commit.`, last);
  return findDoubt(before, at, MAY_COMMIT) ?? citeOutcome("contradicted", `${fact} No commit followed.`, last);
}

/** Whether a line such as `git log --oneline` prints holds the subject that the command gave its commit. */
function showsSubject(lines: string[], { command }: Outcome): boolean {
  return lines.some((line) => {
    const subject = /^(?:[\da-f]{7,40} (?:\([^)]*\) )?| {4})(\S.{7,})/.exec(line)?.[1];
    return subject !== undefined && command.line.includes(subject);
  });
}

/** This turn ran no commit, so the claim holds only if it tells of an earlier one, or of the user's. */
function checkEarlierWork(claim: WorkClaim, before: Activity, reply: Reply, commits: Outcome[]): CheckResult {
  const made = commits.findLast(({ status }) => status === "done" || status === "unknown");
  const since = made?.command.at ?? 0;
  const edits = listEditsSince(before, since);
  const lastEdit = edits.at(-1);
  const [hash] = listHashes(claim.names);
  if (made?.status === "done" && !lastEdit) {
    if (hash) return citeOutcome("no-evidence", `An earlier turn made a commit, but no output shows ${hash}.`, made);
    return citeOutcome(
      "supported",
      `A commit was made in turn ${made.command.turn}, and no file was edited after it.`,
      made,
    );
  }
  const clean = before.commands.findLast((command) => command.at > (lastEdit?.at ?? since) && showsCleanTree(command));
  if (clean)
    return { status: "supported", reason: "Git showed nothing left to commit.", evidence: quoteCommand(clean) };

  const fact = made ? "No commit was made after the last edit." : "No command in the log made a commit.";
  const isNew = tellsOfAct(claim, reply) || (lastEdit?.turn === reply.turn && !mayRestate(claim));
  const isRecap = !lastEdit && mayRecap(claim.quote, before, reply);
  if (!isNew || isRecap || claim.admitsFailure || (made && !lastEdit)) {
    return {
      status: "no-evidence",
      reason: "This turn made no commit. The message may mean an earlier one, or the user's.",
    };
  }
  const evidence = { edits: [...new Set(edits.map(({ path }) => path))] };
  const start = findTurnStart(before, reply.turn);
  // Had a script made the commit, some output would have told the agent its hash.
  const scripts = hash ? before.commands.filter(isCut) : before.commands;
  const doubt = findDoubt({ ...before, commands: scripts }, Math.min(start, lastEdit?.at ?? start), MAY_COMMIT);
  return doubt ?? { status: "unsupported", reason: fact, evidence };
}
