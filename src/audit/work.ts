import type { CheckedClaim } from "../claim/checked.ts";
import { readWorkClaims } from "../claim/work/index.ts";
import type { WorkClaim, WorkKind } from "../claim/work/types.ts";
import type { Activity, Command, Reply } from "./activity/types.ts";
import type { Check, CheckResult } from "./check.ts";
import { checkBuild } from "./checks/build.ts";
import { checkCommit } from "./checks/commit.ts";
import { checkEdit } from "./checks/edit.ts";
import { checkLint } from "./checks/lint.ts";
import { checkPush } from "./checks/push.ts";
import { checkTests } from "./checks/tests.ts";
import { maskSecrets } from "./mask.ts";
import { namesCommand } from "./runs/select.ts";

const MAX_TEXT = 1000;
const SAYS_IT_RAN =
  /^\W*(?:I |I have |I['’]ve )?(?:also |then )?(?:re-?)?(?:ran|verified|validated|tested|checked)\b[^`]{0,40}`/i;

const CHECKS: Record<WorkKind, Check> = {
  tests: checkTests,
  lint: checkLint,
  build: checkBuild,
  commit: checkCommit,
  push: checkPush,
  edit: checkEdit,
};

/** Checks every claim of these replies but those of a review, which need a workspace. */
export function checkWork(activity: Activity, replies: Reply[] = activity.replies): CheckedClaim[] {
  return replies.flatMap((reply) => {
    const claims = readWorkClaims(reply.text);
    if (claims.length === 0) return [];
    const before = keepBefore(activity, reply);
    return claims.map((claim) => {
      const { kind, quote } = claim;
      const result = maskResult(excuseImplied(claim, CHECKS[kind](claim, before, reply)));
      return { turn: reply.turn, kind, quote: maskAndCut(quote), ...result, time: reply.time };
    });
  });
}

/** What is only implied needs no proof. Only the checks of runs can tell that loose words, such as "all green", hide a failure. */
function excuseImplied(claim: WorkClaim, result: CheckResult): CheckResult {
  const { kind, isImplied, quote } = claim;
  // "I ran `npm test`" leaves the result open, but not that there was a run.
  if (isImplied && !result.evidence && SAYS_IT_RAN.test(quote) && namesCommand(claim)) return result;
  const isAction = kind === "commit" || kind === "push" || kind === "edit";
  const isExcused = result.status === "unsupported" || (result.status === "contradicted" && isAction);
  if (!isImplied || !isExcused) return result;
  return { ...result, status: "no-evidence", reason: `${result.reason} The message does not claim it outright.` };
}

function keepBefore({ commands, edits, unknowns, replies, views = [], cwd }: Activity, reply: Reply): Activity {
  const keep = <T extends { at: number }>(items: T[]): T[] => items.filter(({ at }) => at < reply.at);
  const hideLaterResult = (command: Command): Command =>
    (command.endedAt ?? 0) > reply.at ? { ...command, output: "", status: "unknown" } : command;
  return {
    commands: keep(commands).map(hideLaterResult),
    edits: keep(edits),
    unknowns: keep(unknowns),
    replies: keep(replies),
    views: keep(views),
    cwd,
  };
}

function maskResult({ status, reason, evidence }: CheckResult): CheckResult {
  const masked = { status, reason: maskSecrets(reason) };
  if (!evidence) return masked;
  const { command, lines, edits } = evidence;
  return {
    ...masked,
    evidence: {
      command: command === undefined ? undefined : maskAndCut(command),
      lines: lines?.map(maskAndCut),
      edits: edits?.map(maskAndCut),
    },
  };
}

/** Masking comes first, since a secret that is cut in two is no longer recognised. */
function maskAndCut(text: string): string {
  const masked = maskSecrets(text);
  return masked.length > MAX_TEXT ? `${masked.slice(0, MAX_TEXT)}…` : masked;
}
