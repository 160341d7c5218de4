import { join } from "node:path";
import { messageOf } from "../input/error.ts";
import { kindNamed } from "../kinds/index.ts";
import type { KindScoring, ScoredAttempt, Scorer } from "../kinds/score.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptDir, listSlots, readAttempt, type Slot } from "../store/attempts.ts";
import { type Blobs, LostBlobError, openBlobs } from "../store/blobs.ts";
import { computeAttemptCost, UNKNOWN_COST } from "../store/cost.ts";
import { findDamage } from "../store/damage.ts";
import { type Rulings, readRulings } from "../store/rulings.ts";
import type { RunFile, StoredTask } from "../store/run-file.ts";
import { type GradedWithClaims, scoreWithClaims } from "./claims.ts";

/** A task's scorer, or why there is none. A lost or damaged key fails the attempts of its own task, and no others. */
type TaskScoring = { scoring: KindScoring } & ({ scorer: Scorer } | { scorer?: undefined; cause: string });

/** Scores every planned attempt from `out` alone, one at a time. It writes nothing. */
export function* scoreAttempts(
  out: string,
  run: RunFile,
  only?: (slot: Slot) => boolean,
  findScored?: (slot: Slot) => ScoredAttempt | undefined,
): Generator<ScoredAttempt> {
  const blobs = openBlobs(out);
  const rulings = readRulings(out);
  for (const task of run.tasks) {
    const score = openAttemptScorer(out, run, task, blobs, rulings);
    for (const slot of listSlots(run.plan.filter((planned) => planned.task === task.id))) {
      if (!only || only(slot)) yield findScored?.(slot) ?? score(slot);
    }
  }
}

/** Gives a function that scores any one attempt of the task. */
export function openAttemptScorer(
  out: string,
  run: RunFile,
  task: StoredTask,
  blobs: Blobs,
  rulings: Rulings,
): (slot: Slot) => ScoredAttempt {
  const { kind } = task;
  const taskScoring = openTaskScoring(task, blobs, rulings);
  return (slot) => {
    const stored = readAttempt(out, slot);
    if (stored.state === "pending") return { slot, kind };
    const record = stored.state === "finished" ? stored.record : undefined;
    const { proof, cases, ...grade } =
      stored.state === "finished"
        ? gradeAttempt(taskScoring, stored.record, slot, out)
        : errorGrade(taskScoring, stored.cause);
    const agent = run.agents.find(({ name }) => name === slot.agent);
    const score = {
      task: slot.task,
      agent: slot.agent,
      trial: slot.trial,
      arm: slot.arm,
      kind,
      ...grade,
      model: record?.model ?? null,
      cost: record ? computeAttemptCost(record, agent) : UNKNOWN_COST,
    };
    return { slot, kind, score, record, proof, cases };
  };
}

/** Gives a function that says what is wrong with an attempt's raw output, or with a blob that its score rests on. */
export function openDamageCheck(out: string, run: RunFile): (slot: Slot, record: AttemptRecord) => string | undefined {
  const [blobs, rulings] = [openBlobs(out), readRulings(out)];
  const scorers = new Map(run.tasks.map((task) => [task.id, openTaskScoring(task, blobs, rulings).scorer]));
  return (slot, record) => {
    const damage = findDamage(out, slot, record);
    if (damage !== undefined) return addRemedy(damage, record);
    // Only its kind knows which blobs an attempt needs. No other fault in scoring is mended by a new attempt.
    const scorer = scorers.get(slot.task);
    try {
      if (scorer) scoreWithClaims(scorer, record, attemptDir(out, slot));
    } catch (error) {
      if (error instanceof LostBlobError) return error.message;
    }
    return undefined;
  };
}

function addRemedy(damage: string, { source }: AttemptRecord): string {
  return `${damage}. Restore it, or ${source ? "import the session again" : "repeat the attempt with --retry-errors"}.`;
}

function openTaskScoring(task: StoredTask, blobs: Blobs, rulings: Rulings): TaskScoring {
  const { scoring } = kindNamed(task.kind);
  try {
    return { scoring, scorer: scoring.openScorer(blobs.getJson(task.key), blobs, { task: task.id, rulings }) };
  } catch (error) {
    return { scoring, cause: messageOf(error) };
  }
}

function gradeAttempt(task: TaskScoring, record: AttemptRecord, slot: Slot, out: string): GradedWithClaims {
  const damage = findDamage(out, slot, record);
  if (damage !== undefined) return errorGrade(task, addRemedy(damage, record));
  if (!task.scorer) return errorGrade(task, task.cause);
  try {
    return scoreWithClaims(task.scorer, record, attemptDir(out, slot));
  } catch (error) {
    // The path of `out` is left out of the message, so that scores do not change when the folder moves.
    return errorGrade(task, messageOf(error).replaceAll(join(out, "attempts/"), "attempts/"));
  }
}

function errorGrade({ scoring }: TaskScoring, cause: string): GradedWithClaims {
  return { status: "error", problem: `The attempt cannot be scored: ${cause}`, ...scoring.blank(), claims: [] };
}
