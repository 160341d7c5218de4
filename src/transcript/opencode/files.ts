import { closeSync, openSync, readSync } from "node:fs";
import glob from "fast-glob";
import { compareText } from "../../input/hash.ts";
import { type Fields, isRecord, stringOf } from "../../input/json.ts";
import { decodeText } from "../../input/text.ts";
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

/** The session of a log that `opencode export` printed. It is told from the text, since a head is no whole document. */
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

/** Not `readHead`: a file that is only looked at must neither count as one of the attempt's logs nor fail it. */
function peek(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const buffer = Buffer.allocUnsafe(PEEK_BYTES);
    return decodeText(buffer.subarray(0, readSync(file, buffer)));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
