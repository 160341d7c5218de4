import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { canonicalJson } from "../input/hash.ts";
import { sumKnown } from "../stats/sum.ts";
import { readOutput } from "../transcript/output.ts";
import { sumTokens, type Tokens } from "../transcript/tokens.ts";
import { type AttemptRecord, identifyAttempt } from "./attempt-record.ts";
import { attemptDir, isCopy, listSlots, readRecord, roundFolder, type Slot, TRIES } from "./attempts.ts";
import { computeAttemptCost } from "./cost.ts";
import type { RunFile, StoredAgent } from "./run-file.ts";
import { readTerms } from "./try-terms.ts";

/** The logs that are written while an agent works. Each tells of the same work, so only the first with a usage counts. */
const LIVE_LOGS = ["wire.jsonl", "transcript.jsonl", "stdout.log"];

/** In US dollars. `null` is unknown, which is not zero. */
export interface Spent {
  usd: number | null;
  currentUsd: number | null;
  supersededUsd: number | null;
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
  for (const slot of listSlots(run.plan)) {
    const agent = agents.get(slot.agent);
    const tries = readTries(out, slot);
    if (tries.current) current.push(computeAttemptCost(tries.current, agent).usd);
    // A current attempt's cost already holds the usage of the errors that it retried.
    const counted = (tries.current?.retried ?? []).map((usage) => canonicalJson(usage));
    for (const { dir, record } of tries.superseded.toReversed()) {
      const terms = readTerms(dir);
      if (!record && terms.queued) continue;
      const usage = record ? record.usage : readLoggedUsage(dir);
      const at = usage ? counted.indexOf(canonicalJson(usage)) : -1;
      if (at >= 0) counted.splice(at, 1);
      if (at >= 0 && !record?.overhead) continue;
      const price = terms.price ?? findFirstPrice(agent);
      const own = { usage: at >= 0 ? undefined : usage, overhead: record?.overhead };
      superseded.push(computeAttemptCost(own, { baseline: agent?.baseline ?? false, price }).usd);
    }
  }
  const total = (costs: (number | null)[]): number | null => (costs.length === 0 ? 0 : sumKnown(costs));
  return { usd: total([...current, ...superseded]), currentUsd: total(current), supersededUsd: total(superseded) };
}

export function findFirstPrice(agent: StoredAgent | undefined): StoredAgent["price"] {
  return agent?.firstPrice === undefined ? agent?.price : (agent.firstPrice ?? undefined);
}

/** What the output of a try with no record shows that it used, over all its rounds. */
function readLoggedUsage(dir: string): Tokens | undefined {
  const folders = [dir];
  for (let round = 2; existsSync(join(dir, roundFolder(round))); round++) folders.push(join(dir, roundFolder(round)));
  return sumTokens(folders.map((folder) => LIVE_LOGS.map((log) => readUsage(join(folder, log))).find(Boolean)));
}

function readUsage(log: string): Tokens | undefined {
  try {
    return existsSync(log) ? readOutput([log]).usage : undefined;
  } catch {
    return undefined;
  }
}

/** Oldest first. */
function listFolders(dir: string): string[] {
  if (!existsSync(dir)) return [];
  const names = readdirSync(dir, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  return names.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).map((name) => join(dir, name));
}
