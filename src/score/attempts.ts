import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../input/error.ts";
import { kindNamed } from "../kinds/index.ts";
import type { Grade, Proof, Score, Scorer } from "../kinds/score.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptDir, readAttempt, type Slot, slotsOf } from "../store/attempts.ts";
import type { Blobs } from "../store/blobs.ts";
import { openBlobs } from "../store/blobs.ts";
import { costOf, UNKNOWN_COST } from "../store/cost.ts";
import type { RunFile, StoredTask } from "../store/run-file.ts";

/** One planned attempt. It has no score while it is pending. */
export interface Scored {
  slot: Slot;
  kind: string;
  score?: Score;
  record?: AttemptRecord;
  proof?: Proof;
}

/** Scores every planned attempt from `out` alone, one at a time. It writes nothing. */
export function* scoreAttempts(out: string, run: RunFile, only?: (slot: Slot) => boolean): Generator<Scored> {
  const blobs = openBlobs(out);
  for (const task of run.tasks) {
    const scorer = scorerOf(task, blobs);
    for (const slot of slotsOf(run.plan.filter((cell) => cell.task === task.id))) {
      if (only && !only(slot)) continue;
      const stored = readAttempt(out, slot);
      if (stored.state === "pending") {
        yield { slot, kind: task.kind };
        continue;
      }
      const record = stored.state === "finished" ? stored.record : undefined;
      const { proof, ...grade }: ReturnType<Scorer["score"]> =
        stored.state === "finished"
          ? gradeOf(scorer, stored.record, attemptDir(out, slot), out)
          : failed(scorer, stored.cause);
      const agent = run.agents.find(({ name }) => name === slot.agent);
      const score: Score = {
        ...{ task: slot.task, agent: slot.agent, trial: slot.trial, arm: slot.arm, kind: task.kind },
        ...grade,
        model: record?.model ?? null,
        cost: record ? costOf(record, agent) : UNKNOWN_COST,
      };
      yield { slot, kind: task.kind, score, record, proof };
    }
  }
}

/** A lost key fails the attempts of its own task, and no others. */
function scorerOf(task: StoredTask, blobs: Blobs): Scorer {
  const kind = kindNamed(task.kind);
  try {
    return kind.scorer(blobs.getJson(task.key), blobs);
  } catch (error) {
    const score = (): never => {
      throw error;
    };
    return { blank: kind.scorer(undefined, blobs).blank, score };
  }
}

function gradeOf(scorer: Scorer, record: AttemptRecord, dir: string, out: string): Grade {
  const lost = record.logs.find((log) => !existsSync(join(dir, log)));
  if (lost !== undefined) return failed(scorer, `its raw output ${lost} is missing`);
  try {
    return scorer.score(record, dir);
  } catch (error) {
    // The folder's place is left out, so that scores do not change when it moves.
    return failed(scorer, messageOf(error).replaceAll(join(out, "attempts/"), "attempts/"));
  }
}

function failed(scorer: Scorer, cause: string): Grade {
  return { status: "error", problem: `The attempt cannot be scored: ${cause}`, ...scorer.blank() };
}
