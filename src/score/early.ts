import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { tryOrUndefined } from "../input/error.ts";
import type { ScoredAttempt } from "../kinds/score.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";
import { attemptDir, attemptName, type Slot, writeScore } from "../store/attempts.ts";
import { type Blobs, openBlobs } from "../store/blobs.ts";
import { readRulings } from "../store/rulings.ts";
import { readRun } from "../store/run-file.ts";
import { sizeOf } from "../transcript/lines.ts";
import { openAttemptScorer } from "./attempts.ts";

/** Past these limits, attempts are left for the end of the run. A task's scorer holds the text of its whole scope. */
const MAX_KEPT_BYTES = 64 * 1024 * 1024;
const MAX_TASKS = 8;
/** Scoring holds up the output of the agents in flight, by about 25 ms for each megabyte. */
const MAX_LOG_BYTES = 8 * 1024 * 1024;

export interface ScoredEarly {
  /** Gives an attempt's score, unless something that it was worked out from has changed since. */
  find(slot: Slot): ScoredAttempt | undefined;
  /** Whether it came from `find`, so that its `score.json` is written already. */
  isStored(scored: ScoredAttempt): boolean;
}

export interface EarlyScores {
  /** Scores a finished attempt and stores its score. If this throws, the scoring at the end reports the fault. */
  add(slot: Slot, record: AttemptRecord): void;
  /** Call it when no more attempts will be added. */
  finish(): ScoredEarly;
}

/** Scores attempts while others run. The caller holds the folder's lock, and has stored the plan. */
export function openEarlyScores(out: string): EarlyScores {
  // Serialized scores lie outside the heap, so the garbage collector's work does not grow with the run.
  const kept = new Map<string, { state: string; bytes: Buffer }>();
  const scorers = new Map<string, (slot: Slot) => ScoredAttempt>();
  /** What the scores of many attempts rest on. A person may add a ruling during a run. */
  const shared = new Map<string, string>();
  let keptBytes = 0;

  function watch(path: string): void {
    if (!shared.has(path)) shared.set(path, describeState(path));
  }

  function watchBlobs(blobs: Blobs): Blobs {
    const watched = (hash: string): string => {
      watch(join(out, "blobs", hash));
      return hash;
    };
    return { ...blobs, get: (hash) => blobs.get(watched(hash)), getJson: (hash) => blobs.getJson(watched(hash)) };
  }

  function openScorer(id: string): void {
    watch(join(out, "rulings"));
    const run = readRun(out);
    const task = run.tasks.find((stored) => stored.id === id);
    if (task) scorers.set(id, openAttemptScorer(out, run, task, watchBlobs(openBlobs(out)), readRulings(out)));
  }

  function scoreAndKeep(slot: Slot): void {
    if (!scorers.has(slot.task) && scorers.size < MAX_TASKS) openScorer(slot.task);
    const scored = scorers.get(slot.task)?.(slot);
    if (!scored?.score) return;
    writeScore(out, slot, scored.score);
    const bytes = serialize(scored);
    kept.set(attemptName(slot), { state: describeAttempt(out, slot), bytes });
    keptBytes += bytes.length;
  }

  return {
    add(slot, { logs }) {
      const logBytes = logs.reduce((sum, log) => sum + sizeOf(join(attemptDir(out, slot), log)), 0);
      if (keptBytes < MAX_KEPT_BYTES && logBytes <= MAX_LOG_BYTES) scoreAndKeep(slot);
    },
    finish() {
      scorers.clear();
      if ([...shared].some(([path, state]) => tryOrUndefined(() => describeState(path)) !== state)) kept.clear();
      const found = new WeakSet<ScoredAttempt>();
      return {
        isStored: (scored) => found.has(scored),
        find(slot) {
          const early = kept.get(attemptName(slot));
          if (!early || tryOrUndefined(() => describeAttempt(out, slot)) !== early.state) return undefined;
          const scored: ScoredAttempt = { ...deserialize(early.bytes), slot };
          found.add(scored);
          return scored;
        },
      };
    },
  };
}

/** A repair loop is also scored from its main arm's output. */
function describeAttempt(out: string, slot: Slot): string {
  const own = describeState(attemptDir(out, slot));
  return slot.arm === "" ? own : `${own} ${describeState(attemptDir(out, { ...slot, arm: "" }))}`;
}

/** Differs after any change to a file, or to anything in a folder, because a program cannot set a ctime. */
function describeState(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "absent";
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => describeState(`${path}/${name}`)) : [];
  return [stats.ctimeMs, stats.size, ...inside].join();
}
