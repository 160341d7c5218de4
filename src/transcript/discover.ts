import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, type Problem } from "../input/error.ts";
import { groupBy } from "../input/group.ts";
import { compareText } from "../input/hash.ts";
import type { Reader, Transcript } from "./event.ts";
import { detectReader, formats, openDetected } from "./index.ts";
import { looksLikeLog } from "./unread.ts";

/** One session: its main log, and those that belong to it. */
export interface FoundTranscript extends Transcript {
  companions: string[];
  /** A subagent's log whose parent is not among the files. */
  orphan: boolean;
}

export interface Discovery {
  transcripts: FoundTranscript[];
  /** Files and folders that could not be read. */
  problems: Problem[];
  /** Files that were named as logs or look like logs, and were not read. */
  passedOver: string[];
}

interface Log {
  path: string;
  reader: Reader;
  id: string;
  parent?: string;
  children?: string[];
}

/** `tool-results` holds what an agent's commands printed, which may be some other log. */
const NOT_SEARCHED = new Set([".git", "node_modules", "tool-results"]);

/**
 * The sessions in files and folders. A named file that is no transcript is a problem, and other files in a folder are
 * passed over. Throws if a path does not exist, or if none of the paths can be used.
 */
export function findTranscripts(paths: string[]): Discovery {
  const problems: Problem[] = [];
  const refused = paths.filter((path) => !tryReading(path, problems, () => checkNamedPath(path)));
  const usable = paths.filter((path) => !refused.includes(path));
  if (refused.length > 0 && (usable.length === 0 || !refused.every(existsSync))) throw new InputError(problems);
  const seen = new Set<string>();
  const grouped = groupLogs(usable.flatMap((path) => [...filesUnder(path, seen, problems)]));
  return {
    transcripts: grouped.transcripts,
    problems: [...problems, ...grouped.problems],
    passedOver: [...new Set([...refused, ...grouped.passedOver])],
  };
}

/** Sorts files into sessions, in the order given. Those that are no transcript are left out. */
export function groupLogs(files: string[]): Discovery {
  const problems: Problem[] = [];
  const passedOver: string[] = [];
  const logs: Log[] = [];
  const given = new Set(files);
  for (const path of files) {
    // While Codex compresses a rollout, or opens one again, both forms exist.
    if (path.endsWith(".zst") && given.has(path.slice(0, -".zst".length))) continue;
    tryReading(path, problems, () => {
      const log = identifyLog(path);
      if (log) logs.push(log);
      else if (looksLikeLog(path)) passedOver.push(path);
    });
  }
  const owners = findOwners(logs);
  const groups = new Map<Log, Log[]>();
  for (const log of logs) {
    let top = log;
    for (let owner = owners.get(top); owner; owner = owners.get(top)) top = owner;
    const group = groups.get(top) ?? [top];
    if (log !== top) group.push(log);
    groups.set(top, group);
  }
  const transcripts = [...groups].flatMap(([top, group]): FoundTranscript[] => {
    const paths = group.map(({ path }) => path);
    const transcript = tryReading(top.path, problems, () => openDetected(group));
    const companions = paths.filter((path) => path !== transcript?.path);
    return transcript ? [{ ...transcript, companions, orphan: top.parent !== undefined }] : [];
  });
  return { transcripts, problems, passedOver };
}

/** Maps each log to the one that it belongs to, such as a subagent's to its parent's. The map has no cycle. */
function findOwners(logs: Log[]): Map<Log, Log> {
  const byId = groupBy(logs, (log) => log.id);
  const owners = new Map<Log, Log>();
  const attach = (log: Log, candidates: Log[] = []): void => {
    const owner = nearest(log, candidates);
    for (let above = owner; above; above = owners.get(above)) if (above === log) return;
    if (owner && !owners.has(log)) owners.set(log, owner);
  };
  // Two logs of one format and one id are copies or separate runs, so one's reads must not count for the other.
  for (const same of byId.values()) {
    const [mains, ...others] = [...groupBy(same, (log) => log.reader.format).values()].sort(
      (a, b) => b.length - a.length,
    );
    for (const log of others.flat()) attach(log, mains);
  }
  for (const log of logs) {
    if (log.parent !== undefined) attach(log, byId.get(log.parent));
    for (const child of log.children?.flatMap((id) => byId.get(id) ?? []) ?? []) attach(child, [log]);
  }
  return owners;
}

/** The candidate whose path shares the longest start with this log's. */
function nearest({ path }: Log, candidates: Log[]): Log | undefined {
  const shared = (other: Log): number => {
    let length = 0;
    while (length < path.length && path[length] === other.path[length]) length++;
    return length;
  };
  return candidates.reduce((best, one) => (best && shared(best) >= shared(one) ? best : one), candidates[0]);
}

function identifyLog(path: string): Log | undefined {
  const reader = detectReader(path);
  return reader && { path, reader, id: path, ...reader.identify?.(path) };
}

function checkNamedPath(file: string): true {
  const message = explainRefusal(file);
  if (message !== "") throw new InputError({ file, message });
  return true;
}

function explainRefusal(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "does not exist. Check the path.";
  if (stats.isDirectory() || detectReader(path)) return "";
  if (!stats.isFile()) return "is a pipe or a device. Save the log to a file, and name that.";
  const cause = stats.size === 0 ? "is empty" : `is no transcript: it holds no records of ${formats.join(", ")}`;
  return `${cause}. Name the agent's session file or its streamed JSON output, which record its tool calls.`;
}

function* filesUnder(path: string, seen: Set<string>, problems: Problem[]): Generator<string> {
  const stats = tryReading(path, problems, () => statSync(path, { throwIfNoEntry: false }));
  const real = stats && realpathSync(path);
  if (real === undefined || seen.has(real)) return;
  seen.add(real);
  if (stats?.isFile()) yield path;
  if (!stats?.isDirectory()) return;
  for (const name of tryReading(path, problems, () => readdirSync(path).sort(compareText)) ?? []) {
    if (!NOT_SEARCHED.has(name)) yield* filesUnder(join(path, name), seen, problems);
  }
}

function tryReading<T>(file: string, problems: Problem[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const own = error instanceof InputError ? error.problems : undefined;
    problems.push(...(own ?? [{ file, message: `cannot be read (${messageOf(error)}).` }]));
    return undefined;
  }
}
