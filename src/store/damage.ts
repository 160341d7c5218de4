import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type AttemptRecord, identifyAttempt } from "./attempt-record.ts";
import { attemptDir, attemptName, readRecord, type Slot } from "./attempts.ts";
import { findBrokenSeal } from "./seal.ts";

/** Says why a finished attempt's raw output cannot be trusted, if it cannot. It reads all of that output. */
export function findDamage(out: string, slot: Omit<Slot, "generation">, record: AttemptRecord): string | undefined {
  if (attemptName(record) !== attemptName(slot)) return `its folder was moved here from ${attemptName(record)}`;
  const dir = attemptDir(out, slot);
  const lost = record.logs.find((log) => !record.hashes?.[log] && !existsSync(join(dir, log)));
  if (lost !== undefined) return `its raw output ${lost} is missing`;
  const broken = record.hashes && findBrokenSeal(dir, record.hashes);
  if (broken || record.follows === undefined || slot.arm === "") return broken;

  // The first round of this arm is read from the main arm's folder.
  const mainSlot = findFollowed(out, slot, record.follows);
  const main = mainSlot && readRecord(attemptDir(out, mainSlot));
  const cause = main ? findDamage(out, mainSlot, main) : "that attempt is gone";
  return cause && `it went on from ${attemptName(mainSlot ?? { ...slot, arm: "" })}, and ${cause}`;
}

/** It is in the same trial, unless a merge brought together two arms that went on from one attempt. */
export function findFollowed(out: string, slot: Omit<Slot, "generation">, id: string): typeof slot | undefined {
  const check = (trial: number): typeof slot | undefined => {
    const main = { ...slot, arm: "", trial };
    const record = readRecord(attemptDir(out, main));
    // A misplaced copy in another trial must not hide the attempt itself.
    const isInPlace = trial === slot.trial || record?.trial === trial;
    return record && isInPlace && identifyAttempt(record) === id ? main : undefined;
  };
  const listTrials = (): number[] =>
    readdirSync(dirname(attemptDir(out, slot)))
      .map(Number)
      .filter(Number.isInteger);
  return check(slot.trial) ?? listTrials().map(check).find(Boolean);
}
