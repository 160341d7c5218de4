import type { Command } from "../activity/types.ts";
import { cacheOutcomes, type Outcome, usesScratchRepository } from "./outcome.ts";
import { listLines } from "./output.ts";
import { listSteps, type Step, showsOutput } from "./steps.ts";

const UPDATED = /^ *(?:[+*-] +)?(?:[\da-f]{7,40}\.{2,3}[\da-f]{7,40}|\[(?:new \w+|deleted)\]) +\S|^[ +*]\t\S+:\S+\t/;
const UP_TO_DATE = /^Everything up.to.date|^ *= \[up to date\]/;
const REJECTED = /^ *! +\[(?:remote )?(?:rejected|failure)\]|^error: (?:failed to push|src refspec)/;
const NOT_SENT =
  /^fatal: (?:Could not read from remote|unable to access|Authentication failed|could not read Username|The current branch|The upstream branch|No configured push|You are not currently on a branch|the remote end hung up|repository .* not found)|\bpre-push(?: hook| script)? failed/i;
const OTHER_TOOLS = /^(?:jj git push|gt (?:submit|ss?)|(?:hg|sl|docker|podman|helm|dvc) push)\b/;

/** The commands that pushed or tried to. */
export const listPushes = cacheOutcomes(readPush);

function readPush(command: Command): Outcome | undefined {
  if (!/push|\bgt /.test(command.line) && !command.output.includes(" -> ")) return undefined;
  const steps = listSteps(command);
  const step = steps.findLast(isPush);
  if (usesScratchRepository(command)) return step && { command, status: "unknown", lines: [] };
  const lines = listLastPush(listLines(command));
  if (step) return { command, ...judgePush(command, step, lines) };
  // A script, an alias or a hook of `git commit` may push too.
  const mayPush = steps.some(({ kind, git }) => kind !== "plain" || git?.verb === "commit");
  const isPushed = mayPush && /^To \S/.test(lines[0] ?? "") && UPDATED.test(lines.at(-1) ?? "");
  return isPushed ? { command, status: "done", lines } : undefined;
}

function judgePush(command: Command, step: Step, lines: string[]): Omit<Outcome, "command"> {
  if (command.status === "refused") return { status: "not-run", lines: [] };
  const last = lines.at(-1) ?? "";
  const isUpdated = lines.some((line) => UPDATED.test(line));
  const isRejected = lines.some((line) => REJECTED.test(line));
  const wouldShow = showsOutput(command, step);
  // Not every CLI marks a command that failed.
  if (wouldShow && isRejected && !isUpdated) return { status: "failed", lines };
  if (step.status === "succeeded") return { status: UP_TO_DATE.test(last) ? "needless" : "done", lines };
  // Some refs went and some did not, or one push went and the next did not.
  if (isUpdated && isRejected) return { status: lines.some((line) => /^ *!/.test(line)) ? "unknown" : "failed", lines };
  if (step.status === "failed" && !isUpdated) return { status: "failed", lines };
  if (isUpdated) return { status: step.status === "failed" ? "unknown" : "done", lines };
  if (UP_TO_DATE.test(last)) return { status: "needless", lines };
  if (step.status === "not-run") return { status: "not-run", lines };
  // After a push that is quiet or filtered, the errors may be those of an earlier push or of a fetch.
  const isAlone =
    listSteps(command).filter((one) => isPush(one) || /^(?:fetch|pull)$/.test(one.git?.verb ?? "")).length === 1;
  const isSilent = wouldShow && command.status === "failed" && !/^ok\b/m.test(command.output);
  return { status: (lines.length > 0 && (isAlone || wouldShow)) || isSilent ? "failed" : "unknown", lines };
}

/**
 * The lines in which git reports the last push of some output. A hook's own push comes before that of the command, and
 * a fetch reports its refs in the same form.
 */
function listLastPush(lines: string[]): string[] {
  let report: string[] = [];
  let isFetch = false;
  for (const line of lines) {
    if (/^(?:To|From) \S+$/.test(line)) {
      isFetch = line.startsWith("From");
      if (!isFetch) report = [line];
    } else if (UP_TO_DATE.test(line) && !line.includes("[")) report = [line];
    else if (isFetch && line.includes(" -> ")) continue;
    else if (REJECTED.test(line) || UP_TO_DATE.test(line) || NOT_SENT.test(line)) report.push(line);
    else if (UPDATED.test(line)) report = [...report.filter((kept) => !NOT_SENT.test(kept)).slice(-20), line];
  }
  return report.length === 1 && report[0]?.startsWith("To ") ? [] : report;
}

function isPush({ git, words }: Step): boolean {
  if (words.some((word) => /^(?:--dry-run|--help|-n)$/.test(word))) return false;
  if (!git) return OTHER_TOOLS.test(words.slice(0, 3).join(" "));
  return git.verb === "push" || (git.verb === "subtree" && git.args[0] === "push");
}
