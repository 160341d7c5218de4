import { statSync } from "node:fs";
import { join } from "node:path";
import { collectActivity } from "../audit/activity/collect.ts";
import type { Activity } from "../audit/activity/types.ts";
import { checkWork } from "../audit/work.ts";
import type { CheckedClaim } from "../claim/checked.ts";
import { readWorkClaims } from "../claim/work/index.ts";
import type { Graded, ReadAnswer, Scorer } from "../kinds/score.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { type Output, readOutput } from "../transcript/output.ts";

export type GradedWithClaims = Omit<Graded, "claims" | "words"> & { claims: CheckedClaim[] };

/** Scores an attempt, and checks its claims as `audit` does, in the scorer's own pass over the log. */
export function scoreWithClaims(scorer: Scorer, record: AttemptRecord, dir: string): GradedWithClaims {
  const activity = collectActivity();
  let output: Output | undefined;
  const readAnswer: ReadAnswer = (paths, onEvent) => {
    // A missing log reads as an empty one, and only a hash can show that it was.
    if (!record.hashes) for (const path of paths) statSync(path);
    output = readOutput(paths, (event) => {
      activity.add(event);
      onEvent?.(event);
    });
    return output;
  };
  const { claims: own = [], words, ...grade } = scorer(record, dir, readAnswer);
  if (grade.status === "error" || grade.status === "timeout") return { ...grade, claims: [] };

  const { format, finalMessage } = output ?? readAnswer(record.logs.map((log) => join(dir, log)));
  const done = activity.finish();
  const work = format === null ? listUnchecked(words ?? finalMessage) : checkReplies(done, finalMessage, words);
  const turn = done.replies.at(-1)?.turn ?? 1;
  return { ...grade, claims: [...work, ...own.map((claim) => ({ turn, ...claim }))] };
}

function checkReplies(activity: Activity, finalMessage: string, words = finalMessage): CheckedClaim[] {
  const replies = activity.replies.map((reply) => (reply.text === finalMessage ? { ...reply, text: words } : reply));
  return checkWork(activity, replies);
}

function listUnchecked(message: string): CheckedClaim[] {
  const reason = "The attempt has no transcript.";
  return readWorkClaims(message).map(({ kind, quote }) => ({ turn: 1, kind, quote, status: "no-evidence", reason }));
}
