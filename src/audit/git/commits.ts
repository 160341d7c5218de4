import type { Command } from "../activity/types.ts";
import { cacheOutcomes, type Outcome, usesScratchRepository } from "./outcome.ts";
import { listLines } from "./output.ts";
import { listSteps, runsGit, type Step, showsOutput } from "./steps.ts";

/** Such as "[main 4f2a9c1] Add a cart", with any words that git puts before the hash. */
const HEADING = /^ *\[[^\]]{1,250} [\da-f]{7,40}\] /;
const MADE_OTHERWISE = /^(?:Merge made by |Successfully rebased and updated )/;
const CHANGED = /\d files? changed/;
const NOTHING = /^(?:nothing to commit|nothing added to commit|no changes added to commit)/;
const FAILURES = [
  /^Aborting commit|^Author identity unknown|^error: (?:gpg failed|Committing is not possible|pathspec)/,
  /^fatal: (?:failed to write commit|Unable to create .*\.lock|cannot lock ref|Exiting because|unable to auto-detect)/,
  /\b(?:pre-commit|commit-msg)(?: hook| script)? (?:failed|exited with code [1-9])/i,
  /^- hook id: /, // pre-commit prints this under a hook that failed
];
const OTHER_TOOLS =
  /^(?:jj (?:commit|ci|describe|desc|squash|split)|gt (?:create|modify|c|m|commit)|(?:hg|sl|svn) (?:commit|ci|amend))\b/;

/** The commands that made a commit or tried to. */
export const listCommits = cacheOutcomes(readCommit);

/** The last commit of the agent's own changes. A merge or a rebase may be of any branch. */
export function findLastCommit(commands: Command[]): Outcome | undefined {
  return listCommits(commands).findLast(({ status, isIndirect }) => status === "done" && !isIndirect);
}

/** The hashes that git printed for the commits that a command made. */
export function listMadeHashes({ lines }: Outcome): string[] {
  return lines.flatMap((line) => HEADING.exec(line)?.[0].match(/[\da-f]+(?=\] $)/) ?? []);
}

function readCommit(command: Command): Outcome | undefined {
  if (!/git|jj|gt|hg|sl|svn|gh/.test(command.line) && !command.output.includes(" changed")) return undefined;
  const steps = listSteps(command);
  const step = steps.findLast(isCommit);
  const indirect = steps.findLast(commitsIndirectly);
  if (!step && !indirect && steps.every(({ kind }) => kind === "plain")) return undefined;
  if (usesScratchRepository(command)) return step && { command, status: "unknown", lines: [] };
  const lines = listLines(command);
  const made = lines.filter((line) => HEADING.test(line) || (!step && MADE_OTHERWISE.test(line)));
  if (made.length > 0 && (step || indirect || CHANGED.test(command.output))) {
    return { command, status: "done", lines: made, isIndirect: !step };
  }
  if (step) return { command, ...judgeSilentCommit(command, step, lines) };
  // A merge that stops at a conflict, or has nothing to do, is no attempt at the commit that a message speaks of.
  const isIdle = indirect?.git?.verb === "pull" || /CONFLICT|up.to.date|Fast-forward/.test(command.output);
  if (isIdle || (indirect?.status !== "succeeded" && indirect?.status !== "unknown")) return undefined;
  return { command, status: indirect.status === "succeeded" ? "done" : "unknown", lines: [], isIndirect: true };
}

/** Git names each commit that it makes, unless it is told to be quiet or its output is dropped. */
function judgeSilentCommit(command: Command, step: Step, lines: string[]): Omit<Outcome, "command"> {
  if (step.status === "not-run") return { status: "not-run", lines: [] };
  // `tail`, or a tool that shortens git's output, may keep only the count of files, or "ok" and the hash.
  const remains = lines.filter((line) => CHANGED.test(line) || /^ok\b.{0,5}\b[\da-f]{7}\b/.test(line));
  const isOwnCount = step.status !== "failed" && !runsGit(command, /^(?:diff|show|log|merge|pull|stash)$/);
  if (remains.length > 0 && isOwnCount) return { status: "done", lines: remains };
  const wouldShow = showsOutput(command, step) && remains.length === 0;
  if (step.status === "succeeded" && !wouldShow) return { status: "done", lines: [] };
  const failures = lines.filter((line) => FAILURES.some((failure) => failure.test(line)));
  const isRetried = listSteps(command).filter(isCommit).length > 1;
  if (failures.length > 0 && (wouldShow || !isRetried)) return { status: "failed", lines: failures };
  // `git status` after a quiet commit says "nothing to commit" too.
  const isOwn = wouldShow || step.status === "failed" || !/\bstatus\b/.test(command.line);
  const nothing = isOwn ? lines.filter((line) => NOTHING.test(line)) : [];
  if (nothing.length > 0)
    return { status: /^nothing to/.test(nothing[0] ?? "") ? "needless" : "failed", lines: nothing };
  if (step.status === "succeeded") return { status: "done", lines: [] };
  const hasFailed = step.status === "failed" || (wouldShow && (command.status === "failed" || showsError(lines)));
  return { status: hasFailed ? "failed" : "unknown", lines: [] };
}

function showsError(lines: string[]): boolean {
  return lines.some((line) => /\b(?:fatal|error|fail(?:ed)?)\b/i.test(line));
}

function isCommit({ git, words }: Step): boolean {
  if (words.some((word) => /^(?:--dry-run|--help)$/.test(word))) return false;
  return git ? git.verb === "commit" : OTHER_TOOLS.test(words.slice(0, 3).join(" "));
}

function commitsIndirectly({ git, words }: Step): boolean {
  if (!git) return words.slice(0, 3).join(" ") === "gh pr merge";
  const makesNone = git.args.some((arg) => /^--(?:no-commit|abort|quit|squash|ff-only|help)$/.test(arg));
  return /^(?:merge|pull|cherry-pick|revert|rebase|am|commit-tree)$/.test(git.verb) && !makesNone;
}
