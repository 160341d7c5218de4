import { realpathSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../input/group.ts";
import { kindNamed } from "../../kinds/index.ts";
import type { KindScoring } from "../../kinds/score.ts";
import { type AttemptRecord, identifyAttempt } from "../../store/attempt-record.ts";
import { attemptDir, attemptName, listSlots, readAttempt, readRecord, type Slot } from "../../store/attempts.ts";
import { findDamage, findFollowed } from "../../store/damage.ts";
import { entryKey, type RunFile, readRun } from "../../store/run-file.ts";
import { readTries, type Try } from "../../store/spending.ts";
import { findTrialSeed } from "../../store/trials.ts";
import { hashTry } from "./files.ts";

export interface Source {
  dir: string;
  run: RunFile;
}

/** One start of an attempt. If it has no record, its id is a hash of its files. */
export interface StoredTry {
  id: string;
  dir: string;
  record?: AttemptRecord;
}

export interface Result extends StoredTry {
  /** Of several copies, the one that ranks highest is kept. A damaged one has rank 0. */
  rank: number;
  /** It was imported with no transcript, so only its text tells it from another run. */
  isBareReport?: boolean;
}

/** A planned attempt of one source. It has no `current` while it is pending. */
export interface SourceAttempt {
  source: Source;
  slot: Slot;
  seed: number;
  current?: Result;
  /** Oldest first. */
  superseded: StoredTry[];
  /** The attempt of the main arm that this one started from. */
  main?: SourceAttempt;
}

/** A folder that is named twice is read once. */
export function readSources(dirs: string[]): Source[] {
  const sources = dirs.map((dir) => ({ dir, run: readRun(dir) }));
  return [...groupBy(sources, ({ dir }) => realpathSync(dir)).values()].flatMap((same) => same.slice(0, 1));
}

export function readSourceAttempts(source: Source): SourceAttempt[] {
  const attempts = Array.from(listSlots(source.run.plan), (slot) => readSourceAttempt(source, slot));
  const byDir = new Map(attempts.map((attempt) => [attemptDir(source.dir, attempt.slot), attempt]));
  for (const attempt of attempts) {
    const record = attempt.current?.record;
    const link = record && findMainLink(attempt)?.read(record);
    if (!record || link === undefined) continue;
    // An earlier merge may have put the main attempt in another trial.
    const followed = record.follows && findFollowed(source.dir, attempt.slot, record.follows);
    attempt.main = byDir.get(
      followed ? attemptDir(source.dir, followed) : join(attemptDir(source.dir, attempt.slot), link),
    );
  }
  return attempts;
}

export function listTries({ current, superseded }: SourceAttempt): StoredTry[] {
  return current ? [...superseded, current] : superseded;
}

export function findMainLink({ source, slot }: SourceAttempt): KindScoring["mainLink"] {
  const task = source.run.tasks.find(({ id }) => id === slot.task);
  return task && kindNamed(task.kind).scoring.mainLink;
}

export function isImported({ source, slot }: SourceAttempt): boolean {
  return source.run.agents.some(({ name, adapter }) => name === slot.agent && adapter === "import");
}

function readSourceAttempt(source: Source, slot: Slot): SourceAttempt {
  const dir = attemptDir(source.dir, slot);
  const { state } = readAttempt(source.dir, slot);
  const record = state === "pending" ? undefined : readRecord(dir);
  // A record that names another attempt says nothing of this one.
  const own = record && attemptName(record) === attemptName(slot) ? record : undefined;
  const seed = own?.seed ?? findTrialSeed(source.run, slot.task, slot.trial);
  const identify = (one: Try): string =>
    `${entryKey(slot)} ${one.record ? identifyAttempt(one.record) : hashTry(one.dir)}`;
  const rank = own && !findDamage(source.dir, slot, own) ? Number.POSITIVE_INFINITY : 0;
  const current =
    state === "pending" ? undefined : { id: identify({ dir, record }) + (own ? "" : ` ${seed}`), dir, record, rank };
  const superseded = readTries(source.dir, slot)
    .superseded.filter((one) => !current || one.dir !== dir)
    .map((one) => ({ ...one, id: identify(one) }));
  return { source, slot, seed, current, superseded };
}
