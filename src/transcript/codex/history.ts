import { basename, dirname, resolve } from "node:path";
import glob from "fast-glob";
import { numberOf } from "../../input/json.ts";
import { type Entry, readRecords } from "../records.ts";
import { listThreads, ROLLOUT_NAME, readThread, type Thread } from "./thread.ts";

/** The part of an earlier rollout that a fork starts from. `thread` is undefined when that rollout cannot be found. */
export interface Base {
  id: string;
  thread?: Thread;
  /** The ordinal of the first record that is not part of it. */
  end: number;
}

/** The rollouts that a fork points to, oldest first. A fork may be made from a fork. */
export function listBases(fork: Thread): Base[] {
  const bases: Base[] = [];
  const visited = new Set([resolve(fork.path)]);
  for (let thread: Thread | undefined = fork; thread?.base; ) {
    const { id, end }: Base = thread.base;
    thread = findRollout(id, thread.path, visited);
    visited.add(thread?.path ?? "");
    bases.unshift({ id, thread, end: Math.min(end, bases[0]?.end ?? end) });
  }
  return bases;
}

export function* readBase(path: string, end: number): Generator<Entry> {
  let position = 0;
  for (const entry of readRecords(path)) {
    position = numberOf(entry.record?.ordinal) ?? position;
    if (position++ >= end) return;
    yield entry;
  }
}

/** Looks beside the fork and, in Codex's own tree, on every day and in the archive. A renamed copy is known by its id. */
function findRollout(id: string, fork: string, visited: Set<string>): Thread | undefined {
  const folder = dirname(resolve(fork));
  const home = /^(.*)[/\\](?:archived_sessions|[^/\\]+[/\\]\d{4}[/\\]\d\d[/\\]\d\d)$/s.exec(folder)?.[1];
  const find = (cwd: string, pattern: string) =>
    glob
      .sync(pattern, { cwd, followSymbolicLinks: false, suppressErrors: true })
      .map((name) => resolve(cwd, name))
      .filter((path) => !visited.has(path));
  const beside = find(folder, "*.{jsonl,jsonl.zst}");
  const inTree = home === undefined ? [] : find(home, `{archived_sessions,*/[0-9][0-9][0-9][0-9]/*/*}/${ROLLOUT_NAME}`);
  const named = [...beside, ...inTree].find((path) => basename(path).includes(`${id}.jsonl`));
  return named ? readThread(named) : listThreads(beside).find((thread) => thread.id === id);
}
