import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "../input/hash.ts";
import { sumKnown } from "../stats/sum.ts";
import { type AttemptRecord, identifyAttempt } from "./attempt-record.ts";
import { attemptDir, isCopy, listSlots, readRecord, type Slot, TRIES } from "./attempts.ts";
import { computeAttemptCost, isWholeCostKnown } from "./cost.ts";
import { hasStarted, readLoggedUsage } from "./logged-usage.ts";
import type { RunFile, StoredAgent } from "./run-file.ts";
import { readTerms, type Terms } from "./try-terms.ts";

/** In US dollars. `null` is unknown, which is not zero. */
export interface Spent {
  usd: number | null;
  currentUsd: number | null;
  supersededUsd: number | null;
  /** Present if the cost of some try is not known in full. */
  isLowerBound?: boolean;
}

/** One start of an attempt. It has no record if it was cut short, or if its record is damaged. */
export interface Try {
  dir: string;
  record?: AttemptRecord;
}

/** What an attempt's folder holds in `tries/`, oldest first. */
export function listEarlierTries(dir: string): Try[] {
  return listFolders(join(dir, TRIES)).map((folder) => ({ dir: folder, record: readRecord(folder) }));
}

/** The record that counts for an attempt, and its other tries. */
export function readTries(out: string, slot: Slot): { current?: AttemptRecord; superseded: Try[] } {
  const dir = attemptDir(out, slot);
  const last: Try = { dir, record: readRecord(dir) };
  const isOwn = ({ record }: Try): boolean => !record || !isCopy(out, slot, record);
  // An imported session that was replaced by a later copy of itself was paid for once.
  const isReplaced = ({ record }: Try, later: Try[]): boolean =>
    record?.source !== undefined &&
    later.some((one) => one.record && identifyAttempt(one.record) === identifyAttempt(record));
  const earlier = listEarlierTries(dir).filter(
    (one, at, all) => isOwn(one) && !isReplaced(one, [...all.slice(at + 1), last]),
  );
  if (!isOwn(last)) return { superseded: earlier };
  if (last.record?.generation === slot.generation) return { current: last.record, superseded: earlier };
  // When a move to `tries/` was cut short, the record has moved and the logs that are left belong to it.
  const isMoving = earlier.some((moved) => moved.dir === join(dir, TRIES, "moving") && moved.record);
  return { superseded: isMoving || !existsSync(dir) ? earlier : [...earlier, last] };
}

/** All that the folder's attempts have cost. The current ones are priced as in their scores, and the rest as they were then. */
export function sumSpending(out: string, run: RunFile): Spent {
  const agents = new Map(run.agents.map((agent) => [agent.name, agent]));
  const current: (number | null)[] = [];
  const superseded: (number | null)[] = [];
  let isLowerBound = false;
  for (const slot of listSlots(run.plan)) {
    const agent = agents.get(slot.agent);
    const tries = readTries(out, slot);
    if (tries.current) {
      current.push(computeAttemptCost(tries.current, agent).usd);
      isLowerBound ||= !isWholeCostKnown(tries.current, agent);
    }
    // A current attempt's cost already holds the usage of the errors that it retried.
    const counted = (tries.current?.retried ?? []).map((usage) => canonicalJson(usage));
    const all = [...tries.superseded, { dir: attemptDir(out, slot), record: tries.current }];
    for (const { dir, record } of tries.superseded.toReversed()) {
      const terms = readTerms(dir);
      const priced = { baseline: agent?.baseline ?? false, price: terms.price ?? findFirstPrice(agent) };
      if (!record && terms.queued) {
        isLowerBound ||= !priced.baseline && !all.some((one) => isFetchedResult(one, terms));
        continue;
      }
      if (!record && !hasStarted(dir)) continue;
      isLowerBound ||= record ? !isWholeCostKnown(record, priced) : !priced.baseline;
      const usage = record ? record.usage : readLoggedUsage(dir);
      const at = usage ? counted.indexOf(canonicalJson(usage)) : -1;
      if (at >= 0) counted.splice(at, 1);
      if (at >= 0 && !record?.overhead) continue;
      superseded.push(
        computeAttemptCost({ usage: at >= 0 ? undefined : usage, overhead: record?.overhead }, priced).usd,
      );
    }
  }
  const total = (costs: (number | null)[]): number | null => (costs.length === 0 ? 0 : sumKnown(costs));
  return {
    usd: total([...current, ...superseded]),
    currentUsd: total(current),
    supersededUsd: total(superseded),
    ...(isLowerBound && { isLowerBound }),
  };
}

export function findFirstPrice(agent: StoredAgent | undefined): StoredAgent["price"] {
  return agent?.firstPrice === undefined ? agent?.price : (agent.firstPrice ?? undefined);
}

/** Whether a try stored the result of the job that a queued try with these terms had sent. */
function isFetchedResult({ dir, record }: Try, { generation }: Terms): boolean {
  const own = readTerms(dir);
  return record !== undefined && own.queued === true && own.generation === generation;
}

/** Oldest first. */
function listFolders(dir: string): string[] {
  if (!existsSync(dir)) return [];
  const names = readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  return names.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).map((name) => join(dir, name));
}
