import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, isRecord, stringOf } from "../../input/json.ts";
import { readHead } from "../lines.ts";
import { documentStart, headRecords } from "../records.ts";

export interface Identity {
  id: string;
  parent?: string;
}

export const SESSION_ID = /^ses_\w{1,100}$/;

const PEEK_BYTES = 8 << 10;

/** The session of a log that `opencode run --format json` printed. */
export function streamIdentity(head: string): Identity | undefined {
  const id = stringOf(headRecords(head).find(isStreamRecord)?.sessionID);
  return id === undefined ? undefined : { id };
}

/** The session of a log that `opencode export` printed. It is found by pattern, since the start of a document cannot be parsed. */
export function exportIdentity(head: string): Identity | undefined {
  const start = documentStart(head);
  const text = start === undefined ? "" : head.slice(start);
  if (!/^\{\s*"info"\s*:\s*\{/.test(text)) return undefined;
  const [info = ""] = text.split('"messages"', 1);
  const id = /"id"\s*:\s*"(ses_\w{1,100})"/.exec(info)?.[1];
  const parent = /"parentID"\s*:\s*"(ses_\w{1,100})"/.exec(info)?.[1];
  return id === undefined ? undefined : { id, ...(parent && { parent }) };
}

/** The exports in a folder and its subfolders, whatever they are named: the user chooses where an export goes. */
export function exportsIn(cwd: string): (Identity & { path: string })[] {
  const paths = glob.sync(["*.json", "*/*.json"], {
    cwd,
    absolute: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return paths.sort(compareText).flatMap((path) => {
    const identity = exportIdentity(peek(path));
    return identity ? [{ ...identity, path }] : [];
  });
}

function isStreamRecord({ type, sessionID, part, error }: Fields): boolean {
  return SESSION_ID.test(stringOf(sessionID) ?? "") && (type === "error" ? error !== undefined : isRecord(part));
}

/** The start of a file, or nothing if it cannot be read: an unrelated file nearby must not fail the attempt. */
function peek(path: string): string {
  try {
    return readHead(path, PEEK_BYTES).text;
  } catch {
    return "";
  }
}
