import { dirname } from "node:path";
import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, fieldsOf, isRecord, numberOf, stringOf } from "../../input/json.ts";
import type { LoggedGap } from "../event.ts";
import { readHead } from "../lines.ts";
import { headRecords } from "../records.ts";

/** What the first record of a rollout says. Each subagent has a rollout of its own. */
export interface Thread {
  path: string;
  id: string;
  parent?: string;
  startedAt: string;
  cwd?: string;
  /** The rollout whose records before the ordinal `end` are its history, in versions that do not copy them. */
  base?: { id: string; end: number };
  /** It opens with a copy of another thread's history. */
  forked: boolean;
  /** Where that copy ends, in versions that say. */
  firstOwnOrdinal?: number;
  /** A background job of the CLI itself, such as vetting a command or compacting. */
  housekeeping: boolean;
}

/** Codex compresses a rollout that has not been used for a while. */
export const ROLLOUT_NAME = "rollout-*.{jsonl,jsonl.zst}";

const WRAPPERS = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

export function isRollout(records: readonly Fields[]): boolean {
  return records.some((record) => (WRAPPERS.has(record.type) && isRecord(record.payload)) || isBareHeader(record));
}

/** The oldest rollouts have a bare header and bare items. This gives every record the current shape. */
export function normalizeRecord(record: Fields): { type: unknown; payload: Fields } {
  if (isRecord(record.payload)) return { type: record.type, payload: record.payload };
  return { type: isBareHeader(record) ? "session_meta" : "response_item", payload: record };
}

/** Undefined when the file is no rollout. */
export function readThread(path: string): Thread | undefined {
  const head = readHead(path);
  let records = headRecords(head.text);
  if (records.length === 0 && !head.whole) records = headRecords(readHead(path, 16 << 20).text);
  if (!isRollout(records)) return undefined;
  const metas = records.map(normalizeRecord).filter((record) => record.type === "session_meta");
  const meta = metas[0]?.payload ?? {};
  const { subagent } = fieldsOf(meta.source);
  const spawn = fieldsOf(fieldsOf(subagent).thread_spawn);
  const base = fieldsOf(meta.history_base);
  return {
    path,
    id: stringOf(meta.id) ?? /[\da-f-]{36}(?=\.jsonl(?:\.zst)?$)/.exec(path)?.[0] ?? path,
    parent: stringOf(meta.parent_thread_id ?? spawn.parent_thread_id),
    startedAt: stringOf(meta.timestamp) ?? "",
    cwd: stringOf(meta.cwd),
    base: isRecord(meta.history_base)
      ? { id: String(base.thread_id), end: numberOf(base.end_ordinal_exclusive) ?? Infinity }
      : undefined,
    forked: typeof meta.forked_from_id === "string" || metas.some(({ payload }) => payload.id !== meta.id),
    firstOwnOrdinal: numberOf(meta.subagent_history_start_ordinal),
    housekeeping: subagent !== undefined && subagent !== "review" && !("thread_spawn" in fieldsOf(subagent)),
  };
}

/** The rollouts among some files, oldest first. */
export function listThreads(paths: string[]): Thread[] {
  return paths
    .flatMap((path) => readThread(path) ?? [])
    .sort((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.path, b.path));
}

/** The rollouts in the same folder or, in Codex's own tree, of that day and later: a session can outlast midnight. */
export function rolloutsNear(path: string): string[] {
  const [, tree, day = ""] = /^(.*)[/\\](\d{4}[/\\]\d\d[/\\]\d\d)$/s.exec(dirname(path)) ?? [];
  const cwd = tree ?? dirname(path);
  const options = { cwd, followSymbolicLinks: false, suppressErrors: true };
  return glob
    .sync(tree === undefined ? ROLLOUT_NAME : `*/*/*/${ROLLOUT_NAME}`, options)
    .filter((name) => name >= day.replaceAll("\\", "/"))
    .map((name) => `${cwd}/${name}`);
}

export function missingRollout(what: string, id = "<thread id>"): LoggedGap {
  const file = `sessions/<year>/<month>/<day>/rollout-<time>-${id}.jsonl`;
  return { type: "gap", reason: `${what} The evidence is in ${file}, under CODEX_HOME (by default ~/.codex).` };
}

function isBareHeader(record: Fields): boolean {
  const isDated = typeof record.id === "string" && typeof record.timestamp === "string";
  return isDated && !("type" in record) && ("instructions" in record || "git" in record);
}
