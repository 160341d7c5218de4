import { groupBy } from "../../input/group.ts";
import { canonicalJson } from "../../input/hash.ts";
import { identifyAttempt } from "../../store/attempt-record.ts";
import { attemptName } from "../../store/attempts.ts";
import { entryKey } from "../../store/run-file.ts";
import { hashRawOutput } from "../../store/seal.ts";
import { isStartOfTry } from "./files.ts";
import { listTries, type Source, type SourceAttempt } from "./sources.ts";

/** One attempt of the merged folder. */
export interface MergedAttempt {
  /** The copy whose result is kept. */
  kept: SourceAttempt;
  /** Every attempt of a source that it stands for, `kept` and the outdated ones included. */
  copies: SourceAttempt[];
}

/** Finds the attempts that several sources hold, and keeps each once. */
export function joinCopies(attempts: SourceAttempt[]): MergedAttempt[] {
  retireOrphans(attempts);
  const superseded = listSupersededIds(attempts);
  const counts = ({ current }: SourceAttempt): boolean => current !== undefined && !superseded.has(current.id);
  const merged: MergedAttempt[] = [];
  const byId = new Map<string, MergedAttempt>();
  const join = (attempt: SourceAttempt, into: MergedAttempt | undefined): MergedAttempt => {
    const one = into ?? { kept: attempt, copies: [] };
    if (!into) merged.push(one);
    one.copies.push(attempt);
    for (const id of listIds(attempt)) if (!byId.has(id)) byId.set(id, one);
    return one;
  };
  const findById = (attempt: SourceAttempt) => listIds(attempt).flatMap((id) => byId.get(id) ?? [])[0];

  for (const attempt of attempts.filter((one) => counts(one) && isInPlace(one))) {
    const one = join(attempt, byId.get(attempt.current?.id ?? ""));
    if ((attempt.current?.rank ?? 0) > (one.kept.current?.rank ?? 0)) one.kept = attempt;
  }
  // An attempt that is pending, or whose record is unreadable or misplaced, has no id. Another copy may stand in for it.
  const canStandIn = openStandInCheck(attempts);
  const alike = groupBy(merged, ({ kept }) => seedKey(kept));
  const unknown = attempts.filter((one) => one.current && !isInPlace(one));
  for (const attempt of [...unknown, ...attempts.filter(({ current }) => !current)]) {
    const { current, source } = attempt;
    const candidates = alike.get(seedKey(attempt)) ?? [];
    const standsIn = ({ kept, copies }: MergedAttempt): boolean =>
      copies.every((copy) => copy.source !== source) && canStandIn(kept, attempt);
    const one = join(attempt, (current ? byId.get(current.id) : findById(attempt)) ?? candidates.find(standsIn));
    if (one.kept === attempt) alike.set(seedKey(attempt), [...candidates, one]);
  }
  for (const attempt of attempts) if (isInPlace(attempt) && !counts(attempt)) join(attempt, findById(attempt));
  return merged;
}

function isInPlace({ current, slot }: SourceAttempt): boolean {
  return current?.record !== undefined && attemptName(current.record) === attemptName(slot);
}

/** Gives a test of whether `kept` is another source's copy of an attempt that has no id. */
function openStandInCheck(attempts: SourceAttempt[]): (kept: SourceAttempt, attempt: SourceAttempt) => boolean {
  const areCopies = relateSources(attempts);
  const holds = (source: Source, id: string): boolean =>
    attempts.some(
      (one) =>
        one.source === source && isInPlace(one) && one.current?.record && identifyAttempt(one.current.record) === id,
    );
  return (kept, attempt) => {
    const { current } = attempt;
    if (!current) return areCopies(kept, attempt);
    // A misplaced record can be left out only if that source holds it in its proper place.
    if (current.record) return holds(kept.source, identifyAttempt(current.record));
    const hashes = kept.current?.record?.hashes ?? null;
    return areCopies(kept, attempt) && canonicalJson(hashRawOutput(current.dir)) === canonicalJson(hashes);
  };
}

/** An imported session keeps its id when it is stored again, so a try does not supersede its own attempt. */
function listSupersededIds(attempts: SourceAttempt[]): Set<string> {
  return new Set(attempts.flatMap((attempt) => listIds(attempt).filter((id) => id !== attempt.current?.id)));
}

/** An attempt that started from a main attempt is out of date once any source has run that one again. */
function retireOrphans(attempts: SourceAttempt[]): void {
  const superseded = listSupersededIds(attempts);
  for (const attempt of attempts) {
    const { current, main } = attempt;
    if (!current || !main?.current || !superseded.has(main.current.id)) continue;
    attempt.superseded.push(current);
    attempt.current = undefined;
  }
}

/** The ids of an attempt's result and of the earlier tries that reached an end. */
function listIds({ current, superseded }: SourceAttempt): string[] {
  return [current ?? [], superseded.filter(({ record }) => record)].flat().map(({ id }) => id);
}

function seedKey({ slot, seed }: SourceAttempt): string {
  return `${entryKey(slot)} ${seed}`;
}

/** Two sources are copies of one folder if they share an attempt. If one has none, the output of its killed tries decides. */
function relateSources(attempts: SourceAttempt[]): (a: SourceAttempt, b: SourceAttempt) => boolean {
  const holders = new Map<string, Set<Source>>();
  for (const attempt of attempts)
    for (const id of listIds(attempt)) holders.set(id, (holders.get(id) ?? new Set()).add(attempt.source));
  const related = new Map<Source, Set<Source>>();
  for (const sources of holders.values())
    for (const source of sources) related.set(source, new Set([...(related.get(source) ?? []), ...sources]));
  return (a, b) => {
    if (related.has(a.source) && related.has(b.source)) return related.get(b.source)?.has(a.source) ?? false;
    return isEarlierState(b, a) || (!a.current && isEarlierState(a, b));
  };
}

function isEarlierState(earlier: SourceAttempt, later: SourceAttempt): boolean {
  return earlier.superseded.every((one) => listTries(later).some(({ dir }) => isStartOfTry(one.dir, dir)));
}
