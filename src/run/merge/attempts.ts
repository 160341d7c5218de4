import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { canonicalJson } from "../../input/hash.ts";
import { type AttemptRecord, identifyAttempt } from "../../store/attempt-record.ts";
import { attemptDir, attemptName, RECORD, TRIES } from "../../store/attempts.ts";
import { jsonText, parseJson } from "../../store/file.ts";
import { addJudgement, readJudgements } from "../../store/judgements.ts";
import { findFirstPrice } from "../../store/spending.ts";
import { readTerms, type Terms, writeTerms } from "../../store/try-terms.ts";
import type { MergedAttempt } from "./copies.ts";
import { copyFile, isStartOfTry, listTryFiles } from "./files.ts";
import { findMainLink, listTries, type SourceAttempt, type StoredTry } from "./sources.ts";

/** `price` is what its own folder would price it at, if the try names none. */
type PricedTry = StoredTry & Pick<Terms, "price">;

/** Stores each attempt under its new trial, with its judgements and its superseded tries. */
export function copyAttempts(out: string, trials: Map<MergedAttempt, number>): void {
  // The new trial of each attempt, by its folder in its source.
  const moved = new Map<string, number>();
  for (const [{ copies }, trial] of trials)
    for (const { source, slot } of copies) moved.set(attemptDir(source.dir, slot), trial);
  const carried = new Set<string>();
  for (const [attempt, trial] of trials) {
    const { source, current, slot, main } = attempt.kept;
    const dir = attemptDir(out, { ...slot, trial });
    const tries = listSuperseded(attempt);
    const elsewhere = tries.filter(({ id, record }) => record && carried.has(id));
    for (const [index, one] of tries.filter((one) => !elsewhere.includes(one)).entries()) {
      const to = join(dir, TRIES, String(index + 1));
      copyTry(one, to);
      writeTerms(to, { price: one.price, ...readTerms(to) });
      carried.add(one.id);
    }
    if (!current) continue;
    copyTry(current, dir);
    addMissingJudgements(attempt, dir);
    const { record } = current;
    if (!record) continue;
    if (attemptName(record) !== attemptName(slot)) {
      // A misplaced record goes on naming the attempt that it belongs to, and must not fall into place.
      const home = moved.get(attemptDir(source.dir, record)) ?? record.trial;
      const fits = attemptName({ ...record, trial: home }) === attemptName({ ...slot, trial });
      updateRecord(dir, { trial: fits ? 0 : home });
      continue;
    }
    const mainTrial = main && moved.get(attemptDir(source.dir, main.slot));
    const mainDir = mainTrial && attemptDir(out, { ...slot, arm: "", trial: mainTrial });
    const link = mainDir ? { detail: findMainLink(attempt.kept)?.update(record, relative(dir, mainDir)) } : {};
    updateRecord(dir, { id: identifyAttempt(record), trial, retried: listRetried(record, elsewhere), ...link });
  }
}

/** Each try once. Tries that were cut short can have equal files, so the copy that has the most of them is believed. */
function listSuperseded({ kept, copies }: MergedAttempt): PricedTry[] {
  const tries = new Map<string, PricedTry>();
  for (const copy of [kept, ...copies]) {
    const seen = new Map<string, number>();
    const price = findFirstPrice(copy.source.run.agents.find(({ name }) => name === copy.slot.agent));
    for (const one of copy.superseded) {
      if (one.id === kept.current?.id || isContinued(one, copy, copies)) continue;
      const nth = one.record ? 1 : (seen.get(one.id) ?? 0) + 1;
      seen.set(one.id, nth);
      if (!tries.has(`${one.id} ${nth}`)) tries.set(`${one.id} ${nth}`, { ...one, price });
    }
  }
  return [...tries.values()];
}

/** A folder that was copied while an agent worked holds the start of a try that another copy has more of. */
function isContinued(one: StoredTry, copy: SourceAttempt, copies: SourceAttempt[]): boolean {
  if (!isInFlight(one, copy)) return false;
  // Of two equal tries in flight, neither continues the other.
  const continues = (later: StoredTry, other: SourceAttempt): boolean =>
    isStartOfTry(one.dir, later.dir) && !(isInFlight(later, other) && isStartOfTry(later.dir, one.dir));
  return copies.some((other) => other !== copy && listTries(other).some((later) => continues(later, other)));
}

function isInFlight({ dir, record }: StoredTry, { source, slot }: SourceAttempt): boolean {
  return !record && dir === attemptDir(source.dir, slot);
}

function copyTry({ dir }: StoredTry, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of listTryFiles(dir)) copyFile(join(dir, name), join(to, name));
}

/** When two copies each retried one error, only the attempt that holds that try is charged for it. */
function listRetried(record: AttemptRecord, elsewhere: StoredTry[]): AttemptRecord["retried"] {
  const retried = [...(record.retried ?? [])];
  for (const { record: earlier } of elsewhere) {
    if (!earlier?.usage || earlier.generation !== record.generation) continue;
    const at = retried.findIndex((usage) => canonicalJson(usage) === canonicalJson(earlier.usage));
    if (at >= 0) retried.splice(at, 1);
  }
  return retried.length > 0 ? retried : undefined;
}

function addMissingJudgements({ kept, copies }: MergedAttempt, dir: string): void {
  const known = new Set(readJudgements(dir).map((judgement) => canonicalJson(judgement)));
  for (const { current } of copies) {
    if (!current || current.id !== kept.current?.id) continue;
    for (const judgement of readJudgements(current.dir)) {
      if (!known.has(canonicalJson(judgement))) addJudgement(dir, judgement);
      known.add(canonicalJson(judgement));
    }
  }
}

/** Every other field stays as it was written, the hashes above all. */
function updateRecord(dir: string, fields: Partial<AttemptRecord>): void {
  const path = join(dir, RECORD);
  writeFileSync(path, jsonText({ ...(parseJson(readFileSync(path)) as object), ...fields }));
}
