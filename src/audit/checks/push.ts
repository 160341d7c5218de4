import type { WorkClaim } from "../../claim/work/types.ts";
import type { Activity, Command, Reply } from "../activity/types.ts";
import type { Check, CheckResult } from "../check.ts";
import { findLastCommit, listCommits, listMadeHashes } from "../git/commits.ts";
import { citeOutcome, findDoubt, findTurnStart, type Outcome } from "../git/outcome.ts";
import { listHashes, listLines, quoteCommand, showsHash } from "../git/output.ts";
import { listPushes } from "../git/pushes.ts";
import { listEditsSince, showsCleanTree, showsPushedBranch } from "../git/state.ts";
import { runsGit } from "../git/steps.ts";
import { mayRecap, mayRestate, tellsOfAct } from "../git/wording.ts";

const MAY_PUSH =
  /push|commit_?message|\b(?:release|publish|deploy|ship|land|submit|(?<!-)r?sync|scp|upload)\b|pr (?:create|merge|update-branch)|\/(?:contents|git\/refs)\b/i;

export const checkPush: Check = (claim, before, reply) => {
  const pushes = narrowToBranch(listPushes(before.commands), claim, reply);
  const last = pushes.at(-1);
  const sent = pushes.findLast(({ status }) => status === "done" || status === "needless");
  const byHash = pushes.findLast((push) => push.status === "done" && endsAtHash(push, listHashes(claim.names)));
  if (byHash) return citeOutcome("supported", "Git reported pushing this commit.", byHash);
  if (last?.command.turn !== reply.turn) return checkEarlierWork(claim, before, reply, last);
  return last === sent ? checkSent(claim, before, last) : checkUnsent(claim, before, last, sent);
};

/** When a turn pushed several branches, only the pushes of the one that the claim names count. */
function narrowToBranch(pushes: Outcome[], claim: WorkClaim, reply: Reply): Outcome[] {
  const branches = listBranches(claim);
  const named = pushes.filter((push) => !pushesOtherBranch(push, branches));
  return named.at(-1)?.command.turn === reply.turn ? named : pushes;
}

function listBranches({ names }: WorkClaim): string[] {
  return names
    .map((name) => name.replace(/^(?:origin|upstream)(?:[/ ]|$)/, ""))
    .filter((name) => /^[\w./-]+$/.test(name) && listHashes([name]).length === 0);
}

function pushesOtherBranch({ command, lines }: Outcome, branches: string[]): boolean {
  const isNamed = (branch: string): boolean => command.line.includes(branch) || command.output.includes(branch);
  return branches.length > 0 && lines.some((line) => line.includes(" -> ")) && !branches.some(isNamed);
}

function endsAtHash({ lines }: Outcome, hashes: string[]): boolean {
  return hashes.length > 0 && hashes.every((hash) => lines.some((line) => line.includes(`..${hash.slice(0, 7)}`)));
}

function checkSent(claim: WorkClaim, before: Activity, push: Outcome): CheckResult {
  const { at, turn } = push.command;
  if (pushesOtherBranch(push, listBranches(claim))) {
    return citeOutcome(
      "no-evidence",
      "A push succeeded, but not of a branch with the name that the message gives.",
      push,
    );
  }
  const commit = findLastCommit(before.commands);
  if (commit && commit.command.at > at && !claim.admitsFailure) {
    const made = listMadeHashes(commit).join(" ");
    const isNamed = listHashes(claim.names).some((hash) => showsHash(made, hash));
    const result = isNamed
      ? citeOutcome("unsupported", "This commit was made after the last push.", commit)
      : citeOutcome("stale", "A commit was made after the last push.", commit);
    return findPushedBranch(before, commit.command.at) ?? findDoubt(before, commit.command.at, MAY_PUSH) ?? result;
  }
  if (push.status === "done") return citeOutcome("supported", "The last push succeeded.", push);
  const tried = listCommits(before.commands).at(-1);
  return tried?.command.turn === turn && tried.status === "failed"
    ? citeOutcome("no-evidence", "The push had nothing to send, as the commit before it failed.", push)
    : citeOutcome("supported", "Git reported that the remote was up to date.", push);
}

function checkUnsent(claim: WorkClaim, before: Activity, last: Outcome, sent: Outcome | undefined): CheckResult {
  const { at, turn } = last.command;
  const pushed = findPushedBranch(before, at - 1);
  if (last.status === "unknown")
    return pushed ?? citeOutcome("no-evidence", "The log does not show how the push ended.", last);
  const fact = last.status === "failed" ? "The last push failed." : "The last push command never ran.";
  if (claim.admitsFailure) return citeOutcome("no-evidence", `${fact} The message admits a failure.`, last);
  const hasNewCommit = listCommits(before.commands).some(({ command }) => command.at > (sent?.command.at ?? 0));
  const isSentInTurn = sent?.command.turn === turn && (last.status === "not-run" || !hasNewCommit);
  const listing = findRemoteListing(before, at);
  if (listing) return listing;
  if (mayRestate(claim) || isSentInTurn || pushed) {
    return citeOutcome("no-evidence", `${fact} The message may mean another push.`, last);
  }
  return findDoubt(before, at, MAY_PUSH) ?? citeOutcome("contradicted", `${fact} No push followed.`, last);
}

/** This turn ran no push, so the claim holds only if it tells of an earlier one, or of the user's. */
function checkEarlierWork(claim: WorkClaim, before: Activity, reply: Reply, last: Outcome | undefined): CheckResult {
  const since = last?.command.at ?? 0;
  const commit = findLastCommit(before.commands.filter(({ at }) => at > since));
  const lastEdit = listEditsSince(before, since).at(-1);
  const isSent = last?.status === "done" || last?.status === "needless";
  const isAct = tellsOfAct(claim, reply);
  if (last && isSent && !commit && !(lastEdit && isAct)) {
    return citeOutcome("supported", `A push succeeded in turn ${last.command.turn}, and no commit followed it.`, last);
  }
  const changed = Math.max(since, commit?.command.at ?? 0, isAct ? (lastEdit?.at ?? 0) : 0);
  // A branch is also up to date with its remote while the work is not yet committed.
  const isUncommitted =
    isAct && lastEdit && !commit && !before.commands.some((one) => one.at > lastEdit.at && showsCleanTree(one));
  const shown = (isUncommitted ? undefined : findPushedBranch(before, changed)) ?? findPullRequest(before, changed);
  if (shown) return shown;

  const isNew = isAct || (commit?.command.turn === reply.turn && !mayRestate(claim));
  const isRecap = !commit && !lastEdit && mayRecap(claim.quote, before, reply);
  if (!isNew || isRecap || claim.admitsFailure || last?.status === "unknown") {
    return {
      status: "no-evidence",
      reason: "This turn made no push. The message may mean an earlier one, or the user's.",
    };
  }
  const reason = isSent ? "No push followed the last change." : "No command in the log pushed anything.";
  const start = findTurnStart(before, reply.turn);
  const doubt = findDoubt(before, Math.min(start, commit?.command.at ?? start), MAY_PUSH);
  return doubt ?? (commit ? citeOutcome("unsupported", reason, commit) : { status: "unsupported", reason });
}

function findPushedBranch({ commands }: Activity, since: number): CheckResult | undefined {
  const status = commands.findLast((command) => command.at > since && showsPushedBranch(command));
  const reason = "Git showed that the remote has every commit of the branch.";
  return status && { status: "supported", reason, evidence: quoteCommand(status) };
}

/** A push that ends with an error may still have arrived. */
function findRemoteListing({ commands }: Activity, since: number): CheckResult | undefined {
  const commit = findLastCommit(commands);
  const hash = commit && listMadeHashes(commit).at(-1);
  if (!hash) return undefined;
  const isListed = (line: string): boolean => line.startsWith(hash) && line.includes("\trefs/heads/");
  const listing = commands.findLast(
    (command) => command.at >= since && runsGit(command, /^ls-remote$/) && listLines(command).some(isListed),
  );
  return listing && { status: "supported", reason: "The remote has the last commit.", evidence: quoteCommand(listing) };
}

/** A pull request can only be opened for a branch that the remote has. */
function findPullRequest({ commands }: Activity, since: number): CheckResult | undefined {
  const opens = ({ line, output, status }: Command): boolean =>
    status === "succeeded" && /\b(?:gh pr|glab mr) create\b/.test(line) && /\/(?:pull|merge_requests)\/\d/.test(output);
  const opened = commands.findLast((command) => command.at >= since && opens(command));
  return (
    opened && {
      status: "supported",
      reason: "A pull request was opened for the branch.",
      evidence: quoteCommand(opened),
    }
  );
}
