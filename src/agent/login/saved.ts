import { readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tryOrUndefined } from "../../input/error.ts";
import { type Fields, fieldsOf, parseJson } from "../../input/json.ts";
import { claudeCodeLogin } from "./claude-code.ts";
import { codexLogin } from "./codex.ts";
import type { Grant, LoginFormat } from "./format.ts";
import { opencodeLogin } from "./opencode.ts";

const FORMATS = [claudeCodeLogin, codexLogin, opencodeLogin];

export const MAX_LOGIN_BYTES = 1024 * 1024;

/** Twice the CLIs' own margin, so that a CLI in an attempt has a new token before it wants one. */
const MARGIN_MS = 10 * 60_000;

/** A login file as it was at one moment. */
export interface SavedLogin {
  text: string;
  fields: Fields;
  writtenAt: number;
  /** Undefined for a login that any number of copies can share, such as a key or a Google sign-in. */
  format?: LoginFormat;
  grant?: Grant;
}

export function readSavedLogin(path: string): SavedLogin | undefined {
  return tryOrUndefined(() => {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_LOGIN_BYTES) return undefined;
    return parseLogin(readFileSync(path, "utf8"), stats.mtimeMs);
  });
}

/** Some CLIs empty the file and then write it, so a file that is empty or cut short is read again. */
export async function readSettledLogin(path: string): Promise<SavedLogin | undefined> {
  for (let tries = 1; ; tries++) {
    const login = readSavedLogin(path);
    if (!login || parseJson(login.text) !== undefined || tries === 4) return login;
    await sleep(50);
  }
}

export function parseLogin(text: string, writtenAt = 0): SavedLogin {
  const fields = fieldsOf(parseJson(text));
  const format = FORMATS.find(({ matches }) => matches(fields));
  return { text, fields, writtenAt, format, grant: format?.readGrant(fields) };
}

/** A short-lived token is used for half of its life, or each refresh would call for the next at once. */
export function isDue({ grant, writtenAt }: SavedLogin): boolean {
  if (!grant) return false;
  const lifetime = Math.max(0, grant.expiresAt - writtenAt);
  return Date.now() >= grant.expiresAt - Math.min(MARGIN_MS, lifetime / 2);
}
