import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, isRecord, stringOf } from "../../input/json.ts";
import type { LogEvent, Reader } from "../event.ts";
import { readHead, sizeOf } from "../lines.ts";
import { headRecords } from "../records.ts";
import { type Logs, readLog } from "./log.ts";
import type { Answer } from "./result.ts";
import { addNew, closingEvents, createAttemptState } from "./state.ts";

/** What `claude -p --output-format stream-json --verbose` prints. */
export const claudeStream: Reader = {
  format: "claude-stream",
  detect: isStream,
  identify,
  read: (path, companions) => readAttempt(path, companions, true),
};

/** What Claude Code keeps under `~/.claude/projects`. */
export const claudeSession: Reader = {
  format: "claude-session",
  detect: (head) => headRecords(head).some(isSessionRecord),
  identify,
  primary: (paths) => inOrder(paths.map(describe)).findLast((file) => !file.isSubagent)?.path,
  read: (path, companions) => readAttempt(path, companions, false),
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

/** Session files are read first, being in order and holding the most. The stream adds what they lack, and the ending. */
function* readAttempt(path: string, companions: string[], stream: boolean): Generator<LogEvent> {
  const primary = describe(path);
  const given = inOrder(companions.map(describe)).filter((file) => file.isClaude);
  const sessions = given.filter((file) => !file.isSubagent);
  const subagents = [
    ...given.filter((file) => file.isSubagent),
    ...[...sessions, primary].flatMap((file) => filesBeside(file.path)).map(describe),
  ].filter((file) => !HOUSEKEEPING.test(basename(file.path)));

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
  yield* closingEvents(logs.state);
  const { text, failure } = ending.result ?? (stream && !ending.said.failure ? CUT_SHORT : ending.said);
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
