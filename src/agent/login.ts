import { chmodSync, lstatSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isRecord, parseJson } from "../input/json.ts";
import { findLoginSecrets } from "./login/secrets.ts";

// Adapters use `borrowLogin` in place of `lendLogin`. Its comment shows the three lines that they need.
export { borrowLogin } from "./login/borrow.ts";

const MAX_BYTES = 1024 * 1024;

/**
 * Copies a CLI's saved login into a private HOME, and returns a function to call when the CLI has ended. That copies a
 * refreshed login back: a refresh token works only once, so the run would otherwise log the user out.
 */
export function lendLogin(own: string, lent: string): () => void {
  const before = readLogin(own);
  if (before === undefined) return () => {};
  mkdirSync(dirname(lent), { recursive: true });
  writeFileSync(lent, before, { mode: 0o600 });
  return () => {
    const after = lstatSync(lent, { throwIfNoEntry: false })?.isFile() ? readLogin(lent) : undefined;
    if (after === undefined || after === before || readLogin(own) !== before) return;
    if (!isRecord(parseJson(before)) || !isRefresh(parseJson(before), parseJson(after))) return;
    try {
      const target = realpathSync(own);
      const partial = `${target}.${process.pid}.partial`;
      writeFileSync(partial, after, { mode: 0o600 });
      chmodSync(partial, 0o600);
      renameSync(partial, target);
    } catch {
      // The login may be mounted read-only. Losing the refresh is better than failing the attempt.
    }
  };
}

/** The tokens in a saved login, for masking. */
export function readLoginSecrets(path: string): string[] {
  return findLoginSecrets(parseJson(readLogin(path) ?? ""));
}

/**
 * Whether only tokens and their details changed. The agent can write to the copy, so no other change is copied back.
 */
function isRefresh(before: unknown, after: unknown, name = ""): boolean {
  if (isRecord(before) && isRecord(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].every((key) => isRefresh(before[key], after[key], key));
  }
  const renewable = /token|access|refresh|expir|scope|tier|subscription/i.test(name) && !/ur[il]/i.test(name);
  if (!renewable || isRecord(before) || isRecord(after)) return JSON.stringify(before) === JSON.stringify(after);
  return Boolean(after) || !before;
}

function readLogin(path: string): string | undefined {
  try {
    return lstatSync(realpathSync(path)).size <= MAX_BYTES ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
