import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, isRecord, stringOf } from "../../input/json.ts";
import type { LogEvent, Reader } from "../event.ts";
import { readHead, sizeOf } from "../lines.ts";
import { headRecords } from "../records.ts";
import { findLaunch } from "./launch.ts";
import { type Logs, readLog } from "./log.ts";
import type { Answer } from "./result.ts";
import { addNew, closingEvents, createAttemptState } from "./state.ts";
import { readSupplement } from "./supplement.ts";

/** What `claude -p --output-format stream-json --verbose` prints. */
export const claudeStream: Reader = {
  format: "claude-stream",
  detect: isStream,
  identify,
  read: readStream,
};

/** What Claude Code keeps under `~/.claude/projects`. */
export const claudeSession: Reader = {
  format: "claude-session",
  detect: (head) => headRecords(head).some(isSessionRecord),
  identify,
  primary: (paths) => inOrder(paths.map(describe)).findLast((file) => !file.isSubagent)?.path,
  read: readSessions,
};

const CUT_SHORT: Answer = {
  text: "",
  failure: { cause: "process", message: "Claude Code's output ends before its result record." },
};

/** The CLI's own background jobs, whose logs it keeps among those of subagents. */
const HOUSEKEEPING = /^agent-a(compact|prompt_suggestion)-/;

interface LogFile {
  path: string;
  /** The subagent's id when the file is one's. */
  agentId?: string;
  sessionId?: string;
  isSubagent: boolean;
  isClaude: boolean;
  startedAt: string;
  cwd?: string;
}

/** The stream is the transcript. Session files add only what it, or the launch record, bears out. */
function* readStream(path: string, companions: string[]): Generator<LogEvent> {
  const launch = findLaunch(path);
  const given = inOrder(companions.map(describe)).filter((file) => file.isClaude);
  // A run that overclaim launched has one stream, so any other was planted.
  const earlier = launch ? [] : given.map((file) => file.path).filter((file) => isStream(readHead(file).text));
  const others = given.filter((file) => !earlier.includes(file.path));
  const sessions = [...new Set([...others, ...findSubagents(others)].map((file) => resolve(file.path)))].filter(
    (file) => !HOUSEKEEPING.test(basename(file)),
  );
  const { merge, remarks } = readSupplement([...earlier, path], sessions, launch);
  const logs: Logs = { state: createAttemptState(), records: merge, subagent: () => undefined };
  for (const file of earlier) yield* readLog(file, logs);
  const { result, said } = yield* readLog(path, logs);
  for (const file of sessions) yield { type: "file", path: file };
  yield* remarks;
  yield* finish(logs, result ?? (said.failure ? said : CUT_SHORT));
}

function* readSessions(path: string, companions: string[]): Generator<LogEvent> {
  const primary = describe(path);
  const given = inOrder(companions.map(describe)).filter((file) => file.isClaude);
  const sessions = given.filter((file) => !file.isSubagent);
  const subagents = findSubagents([...given, primary], primary);

  const read = new Set([primary.agentId ?? path]);
  const once = (file: LogFile): Iterable<LogEvent> =>
    addNew(read, file.agentId ?? file.path) ? readLog(file.path, logs) : [];
  const logs: Logs = {
    state: createAttemptState(),
    subagent(agentId, from) {
      const file = subagents.find((candidate) => candidate.agentId === agentId) ?? flatFile(from, agentId);
      return file && once(file);
    },
  };

  for (const file of sessions) yield* once(file);
  const ending = yield* readLog(path, logs, primary.isSubagent);
  for (const file of subagents) yield* once(file);
  yield* finish(logs, ending.result ?? ending.said);
}

/** The subagents' files among these logs and beside them. */
function findSubagents(files: LogFile[], primary?: LogFile): LogFile[] {
  const beside = files.flatMap((file) => filesBeside(file.path)).map(describe);
  const given = files.filter((file) => file.isSubagent && file !== primary);
  return [...given, ...beside].filter((file) => !HOUSEKEEPING.test(basename(file.path)));
}

function* finish(logs: Logs, { text, failure }: Answer): Generator<LogEvent> {
  yield* closingEvents(logs.state);
  yield { type: "end", finalMessage: text, ...(failure && { failure }) };
}

/** A resumed session may open with the records of an earlier one, so the name that the CLI gave the file comes first. */
function identify(path: string): { id: string; parent?: string } {
  const { sessionId, agentId, isSubagent } = describe(path);
  if (isSubagent) return { id: `${sessionId}/${agentId ?? path}`, parent: sessionId ?? "" };
  return { id: /^([\da-f]{8}-[\da-f-]{27})\.jsonl$/.exec(basename(path))?.[1] ?? sessionId ?? path };
}

export function findClaudeFolder(path: string): string | undefined {
  return describe(path).cwd;
}

function describe(path: string): LogFile {
  const head = readHead(path);
  let records = headRecords(head.text);
  if (!head.whole && !records.some(isTurn)) records = headRecords(readHead(path, 16 << 20).text);
  const turns = records.filter(isTurn);
  const isSubagent = turns.length > 0 && turns.every((turn) => turn.isSidechain === true);
  return {
    path,
    agentId: isSubagent ? (stringOf(turns[0]?.agentId) ?? /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1]) : undefined,
    sessionId: [...turns, ...records].map((record) => stringOf(record.sessionId ?? record.session_id)).find(Boolean),
    isSubagent,
    isClaude: turns.length > 0,
    startedAt: stringOf(turns[0]?.timestamp) ?? "",
    cwd: stringOf(turns[0]?.cwd),
  };
}

function inOrder(files: LogFile[]): LogFile[] {
  return files.toSorted((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.path, b.path));
}

function filesBeside(session: string): string[] {
  const cwd = join(session.replace(/\.jsonl?$/, ""), "subagents");
  if (!existsSync(cwd)) return [];
  const options = { cwd, absolute: true, followSymbolicLinks: false, suppressErrors: true };
  return glob.sync("**/agent-*.jsonl", options).sort(compareText);
}

/** Version 2.0 kept the subagent files of all sessions in the project's folder. */
function flatFile(session: string, agentId: string): LogFile | undefined {
  const path = join(dirname(session), `agent-${agentId}.jsonl`);
  return /^[\w-]+$/.test(agentId) && sizeOf(path) > 0 ? describe(path) : undefined;
}

function isStream(head: string): boolean {
  const records = headRecords(head);
  if (records.some(isSessionRecord)) return false;
  return records.some((record) => isTurn(record) || (record.type === "system" && record.subtype === "init"));
}

function isSessionRecord(record: Fields): boolean {
  return isTurn(record) && ("sessionId" in record || "parentUuid" in record || "isSidechain" in record);
}

function isTurn(record: Fields): boolean {
  return (record.type === "user" || record.type === "assistant") && isRecord(record.message);
}
