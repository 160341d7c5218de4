import { groupBy } from "../../input/group.ts";
import { canonicalJson } from "../../input/hash.ts";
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

  for (const attempt of attempts.filter((one) => counts(one) && one.current?.record)) {
    const one = join(attempt, byId.get(attempt.current?.id ?? ""));
    if ((attempt.current?.rank ?? 0) > (one.kept.current?.rank ?? 0)) one.kept = attempt;
  }
  // An attempt that is pending, or whose record is unreadable, has no id. Another copy of its folder may stand in for it.
  const areCopies = relateSources(attempts);
  const alike = groupBy(merged, ({ kept }) => seedKey(kept));
  const unreadable = attempts.filter(({ current }) => current && !current.record);
  for (const attempt of [...unreadable, ...attempts.filter(({ current }) => !current)]) {
    const { current, source } = attempt;
    const candidates = alike.get(seedKey(attempt)) ?? [];
    const standsIn = ({ kept, copies }: MergedAttempt): boolean =>
      areCopies(kept, attempt) &&
      copies.every((copy) => copy.source !== source) &&
      (!current || canonicalJson(hashRawOutput(current.dir)) === canonicalJson(kept.current?.record?.hashes ?? null));
    const one = join(attempt, (current ? byId.get(current.id) : findById(attempt)) ?? candidates.find(standsIn));
    if (one.kept === attempt) alike.set(seedKey(attempt), [...candidates, one]);
  }
  for (const attempt of attempts) if (attempt.current?.record && !counts(attempt)) join(attempt, findById(attempt));
  return merged;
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
