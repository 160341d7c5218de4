import type { Activity, Command, FileEdit } from "../activity/types.ts";
import { listLines } from "./output.ts";
import { listSteps, runsGit } from "./steps.ts";

/** Where agents keep plans, notes and drafts of messages, which nobody commits. */
const SCRATCH =
  /^(?:[$~]|(?:\/private)?\/(?:tmp|var\/folders)\/)|(?:^|\/)(?:\.git|\.claude\/(?:plans|projects)|\.copilot)\//;

/** The edits after `since` that a commit would hold. */
export function listEditsSince({ edits, cwd }: Activity, since: number): FileEdit[] {
  const isKept = (path: string): boolean => {
    if (cwd === undefined || !path.startsWith("/")) return !SCRATCH.test(path);
    return path.startsWith(`${cwd}/`) && !SCRATCH.test(path.slice(cwd.length + 1));
  };
  return edits.filter(({ at, path, status }) => at > since && status === "succeeded" && isKept(path));
}

/** Whether `git status` showed that no file has changes to commit. */
export function showsCleanTree(command: Command): boolean {
  if (!runsGit(command, /^(?:status|commit)$/)) return false;
  const lines = listLines(command);
  if (lines.some((line) => /^nothing (?:added )?to commit/.test(line))) return true;
  const isWhole = listSteps(command).some((step) => step.git?.verb === "status" && step.status === "succeeded");
  return isWhole && !lines.some((line) => /^[ MADRCU?]{1,2} \S|^(?:Changes|Unmerged|Untracked) /.test(line));
}

/** Whether `git status`, or the names beside a commit in `git log`, showed that the remote has every commit of the branch. */
export function showsPushedBranch(command: Command): boolean {
  const upToDate = /^Your branch is up.to.date with |^## \S+\.\.\.\S+(?: \[behind \d+\])?$/;
  const atRemote = /^(?:commit )?[\da-f]{7,40} \(HEAD -> ([^\s,]+), (?:[^()]{1,200}, )?origin\/\1[,)]/;
  if (runsGit(command, /^log$/) && listLines(command).some((line) => atRemote.test(line))) return true;
  return runsGit(command, /^status$/) && listLines(command).some((line) => upToDate.test(line));
}

/** Whether a command shows history or changes, of which a message may give a summary. */
export function showsHistory(command: Command): boolean {
  return runsGit(command, /^(?:log|show|diff|status|reflog|range-diff)$/) || /\bgh (?:pr|api) /.test(command.line);
}
