import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, tryOrUndefined } from "../input/error.ts";
import { hashOf } from "../input/hash.ts";
import { type AttemptRecord, attemptRecordSchema, identifyAttempt } from "./attempt-record.ts";
import { jsonText, parseJson, readIfPresent, replaceFile, updateFile } from "./file.ts";
import { findGeneration, type PlanEntry } from "./run-file.ts";
import { hashRawOutput } from "./seal.ts";
import { escapeHiddenNames, writeGitFiles } from "./transport.ts";

export const PROMPT = "prompt.md";
export const WRITTEN = "written";
export const RECORD = "attempt.json";
export const SCORE = "score.json";
export const TRIES = "tries";

/** One planned attempt. `arm` is "" for the main one. */
export interface Slot {
  task: string;
  agent: string;
  trial: number;
  arm: string;
  /** Counts up with each rerun. A stored attempt of an earlier generation is moved aside, and run again. */
  generation: number;
}

export type AttemptState =
  { state: "pending" } | { state: "finished"; record: AttemptRecord } | { state: "damaged"; cause: string };

/** Lists the planned attempts. Every trial 1 comes before any trial 2, so a run that stops early is still balanced. */
export function* listSlots(entries: PlanEntry[]): Generator<Slot> {
  const most = entries.reduce((max, entry) => Math.max(max, entry.trials), 0);
  const rows = entries.map((entry) => ({ entry, absent: new Set(entry.absent) }));
  for (let trial = 1; trial <= most; trial++) {
    for (const { entry, absent } of rows) {
      const { task, agent, arm } = entry;
      if (trial <= entry.trials && !absent.has(trial))
        yield { task, agent, arm, generation: findGeneration(entry, trial), trial };
    }
  }
}

/** An attempt's folder under `attempts/`, which is also its name for users. */
export function attemptName({ task, agent, trial, arm }: Omit<Slot, "generation">): string {
  return `${task}/${escapeAgentName(agent)}/${trial}${arm && `.${arm}`}`;
}

export function attemptDir(out: string, slot: Omit<Slot, "generation">): string {
  return join(out, "attempts", attemptName(slot));
}

/** Where a later round's output goes, within its attempt. */
export function roundFolder(round: number): string {
  return `rounds/${round}`;
}

/** The copy of a file that the agent wrote in a round. Folders of earlier releases hold it under its plain name. */
export function findWrittenFile(dir: string, path: string): string {
  const escaped = join(dir, WRITTEN, escapeHiddenNames(path));
  return existsSync(escaped) ? escaped : join(dir, WRITTEN, path);
}

/** The record in a folder, if it holds one that can be read. */
export function readRecord(dir: string): AttemptRecord | undefined {
  return tryOrUndefined(() => attemptRecordSchema.parse(parseJson(readFileSync(join(dir, RECORD)))));
}

/** Whether the record belongs to another slot, which still holds it. Its cost is then counted there. */
export function isCopy(out: string, slot: Slot, record: AttemptRecord): boolean {
  if (attemptName(record) === attemptName(slot)) return false;
  const home = attemptDir(out, record);
  const tries = tryOrUndefined(() => readdirSync(join(home, TRIES))) ?? [];
  const held = [home, ...tries.map((name) => join(home, TRIES, name))].flatMap((dir) => readRecord(dir) ?? []);
  return held.some((other) => identifyAttempt(other) === identifyAttempt(record));
}

/** Reads the record alone. `findDamage` checks the raw output against it. */
export function readAttempt(out: string, slot: Slot): AttemptState {
  try {
    const bytes = readIfPresent(join(attemptDir(out, slot), RECORD));
    if (!bytes) return { state: "pending" };
    const { data, error } = attemptRecordSchema.safeParse(parseJson(bytes));
    const [issue] = error?.issues ?? [];
    if (!data) return { state: "damaged", cause: `${RECORD} is damaged (${issue?.path.join(".")}: ${issue?.message})` };
    if (isCopy(out, slot, data)) return { state: "damaged", cause: `its folder is a copy of ${attemptName(data)}` };
    return data.generation === slot.generation ? { state: "finished", record: data } : { state: "pending" };
  } catch (error) {
    return { state: "damaged", cause: `${RECORD} cannot be read (${messageOf(error)})` };
  }
}

/** Gives the attempt an empty folder. Whatever was there moves to `tries/N/`. */
export function beginAttempt(out: string, slot: Slot): string {
  const dir = attemptDir(out, slot);
  const made = mkdirSync(dir, { recursive: true });
  if (made?.endsWith("attempts")) writeGitFiles(out);
  if (made !== undefined) return dir;
  const moving = join(dir, TRIES, "moving");
  const names = readdirSync(dir).filter((name) => name !== TRIES);
  if (names.length === 0 && !existsSync(moving)) return dir;
  mkdirSync(moving, { recursive: true });
  // The record moves first. If the move is interrupted, the attempt is then pending, and the next call completes it.
  names.sort((a, b) => Number(b === RECORD) - Number(a === RECORD));
  for (const name of names) renameSync(join(dir, name), join(moving, name));
  const last = Math.max(0, ...readdirSync(join(dir, TRIES)).map((name) => Number(name) || 0));
  renameSync(moving, join(dir, TRIES, String(last + 1)));
  return dir;
}

/** How many earlier tries reached an end. One that was cut short does not count. */
export function finishedTries(out: string, slot: Slot): number {
  const tries = join(attemptDir(out, slot), TRIES);
  return existsSync(tries) ? readdirSync(tries).filter((name) => existsSync(join(tries, name, RECORD))).length : 0;
}

/** Marks the attempt finished, and seals its raw output. A record that has hashes keeps them. */
export function finishAttempt(out: string, record: AttemptRecord): void {
  const dir = attemptDir(out, record);
  replaceFile(join(dir, RECORD), jsonText({ ...record, hashes: record.hashes ?? hashRawOutput(dir) }));
}

export function writeScore(out: string, slot: Slot, score: object): void {
  updateFile(join(attemptDir(out, slot), SCORE), jsonText(score));
}

export function removeScore(out: string, slot: Slot): void {
  rmSync(join(attemptDir(out, slot), SCORE), { force: true });
}

/** An agent's name may hold a slash or any other character, so it is escaped, and shortened if it is too long. */
function escapeAgentName(agent: string): string {
  const escaped = agent.replace(/[^\p{L}\p{N}_.+@:-]|^\./gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  return Buffer.byteLength(escaped) <= 200
    ? escaped
    : `${[...escaped].slice(0, 40).join("")}~${hashOf(agent).slice(0, 12)}`;
}
