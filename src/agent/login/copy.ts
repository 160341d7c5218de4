import { closeSync, constants, fstatSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { tryOrUndefined } from "../../input/error.ts";
import { MAX_LOGIN_BYTES, parseLogin, type SavedLogin } from "./saved.ts";
import { announceSecrets, findLoginSecrets } from "./secrets.ts";

/** Writes an attempt's copy of a login, before the agent starts. */
export function writeCopy(path: string, login: SavedLogin): void {
  announceSecrets(login.fields);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, buildCopy(login), { mode: 0o600 });
}

/**
 * Gives a running agent new tokens, and says whether it could. The agent may have made the path lead to another file,
 * even the user's login, so the file is opened once, and written only if it is a copy of `before`.
 */
export function updateCopy(path: string, before: SavedLogin, login: SavedLogin): boolean {
  const descriptor = tryOrUndefined(() =>
    openSync(path, constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK),
  );
  if (descriptor === undefined) return false;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.nlink !== 1 || stats.size > MAX_LOGIN_BYTES) return false;
    if (!isCopy(parseLogin(readFileSync(descriptor, "utf8")), before)) return false;
    announceSecrets(login.fields);
    // One write, padded to the old length, so that the CLI never finds the file empty.
    writeSync(descriptor, buildCopy(login).padEnd(stats.size), 0);
    return true;
  } finally {
    closeSync(descriptor);
  }
}

function buildCopy({ format, fields, text }: SavedLogin): string {
  return format ? JSON.stringify(format.withhold(fields), null, 2) : text;
}

/** A CLI may add fields to its copy. A copy has no refresh token, and has a token that was lent. */
function isCopy({ format, fields, text }: SavedLogin, lent: SavedLogin): boolean {
  if (!format || JSON.stringify(format.withhold(fields)) !== JSON.stringify(fields)) return false;
  return findLoginSecrets(lent.fields).some((secret) => text.includes(secret));
}
