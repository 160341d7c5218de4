import { basename, dirname, join, resolve } from "node:path";
import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, stringOf } from "../../input/json.ts";
import { readHead } from "../lines.ts";
import { documentStart, headRecords, readRecords } from "../records.ts";

export interface SessionFile {
  path: string;
  id: string;
  isSubagent: boolean;
  startedAt: string;
}

export function isSession(head: string): boolean {
  if (headRecords(head).some(isHeader)) return true;
  // A session that is one document may be longer than the head.
  const start = documentStart(head);
  return start !== undefined && /^\{\s*"sessionId":\s*"[^"]*",\s*"projectHash":/.test(head.slice(start, start + 500));
}

/** The session files among some logs, oldest first. */
export function sessionFiles(paths: string[]): SessionFile[] {
  return paths
    .filter((path) => isSession(readHead(path).text))
    .map(describe)
    .sort((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.path, b.path));
}

export function describe(path: string): SessionFile {
  const [first] = readRecords(path);
  const { sessionId, kind, startTime } = first?.record ?? {};
  const id = stringOf(sessionId) ?? basename(path);
  return { path, id, isSubagent: kind === "subagent", startedAt: stringOf(startTime) ?? "" };
}

/** Only the name of its folder says whose a subagent is. */
export function findParentId({ path, isSubagent }: SessionFile): string | undefined {
  const folder = basename(dirname(resolve(path)));
  return isSubagent && folder !== "chats" ? folder : undefined;
}

export function subagentsBeside({ path, id, isSubagent }: SessionFile): SessionFile[] {
  if (!/^[\w-]+$/.test(id)) return [];
  const cwd = join(dirname(path), isSubagent ? ".." : ".", id);
  const options = { cwd, absolute: true, followSymbolicLinks: false, suppressErrors: true };
  return sessionFiles(glob.sync("*.{json,jsonl}", options)).filter((file) => file.isSubagent);
}

function isHeader(record: Fields): boolean {
  return typeof record.sessionId === "string" && typeof record.projectHash === "string";
}
