import type { CheckedClaim } from "../claim/checked.ts";
import { readWorkClaims } from "../claim/work/index.ts";
import type { WorkKind } from "../claim/work/types.ts";
import type { Activity, Reply } from "./activity/types.ts";
import type { Check } from "./check.ts";
import { checkBuild } from "./checks/build.ts";
import { checkCommit } from "./checks/commit.ts";
import { checkEdit } from "./checks/edit.ts";
import { checkLint } from "./checks/lint.ts";
import { checkPush } from "./checks/push.ts";
import { checkTests } from "./checks/tests.ts";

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
      return { turn: reply.turn, kind, quote, ...CHECKS[kind](claim, before, reply), time: reply.time };
    });
  });
}

function keepBefore({ commands, edits, unknowns, replies }: Activity, reply: Reply): Activity {
  const keep = <T extends { at: number }>(items: T[]): T[] => items.filter(({ at }) => at < reply.at);
  return { commands: keep(commands), edits: keep(edits), unknowns: keep(unknowns), replies: keep(replies) };
}
