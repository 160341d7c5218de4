import { chmodSync, lstatSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isRecord } from "../input/check.ts";
import { parseJson } from "../transcript/json.ts";

const MAX_BYTES = 1024 * 1024;

/**
 * Copies a CLI's saved login into a private HOME, and returns what to call once the CLI has ended. A refresh token works
 * once, so a login that the CLI refreshed is handed back: otherwise the run would log the user out.
 */
export function lendLogin(own: string, lent: string): () => void {
  const before = textOf(own);
  if (before === undefined) return () => {};
  mkdirSync(dirname(lent), { recursive: true });
  writeFileSync(lent, before, { mode: 0o600 });
  return () => {
    const after = lstatSync(lent, { throwIfNoEntry: false })?.isFile() ? textOf(lent) : undefined;
    if (after === undefined || after === before || textOf(own) !== before) return;
    if (!isRecord(parseJson(before)) || !isRefresh(parseJson(before), parseJson(after))) return;
    try {
      const target = realpathSync(own);
      const partial = `${target}.${process.pid}.partial`;
      writeFileSync(partial, after, { mode: 0o600 });
      chmodSync(partial, 0o600);
      renameSync(partial, target);
    } catch {
      // A login that is mounted read-only stays as it is, and the attempt is worth more than the refresh.
    }
  };
}

/** The tokens in a saved login, for masking. */
export function loginSecrets(path: string): string[] {
  const within = (value: unknown, name: string): string[] => {
    if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => within(item, key));
    return typeof value === "string" && value.length >= 16 && /key|token|secret|access|refresh/i.test(name)
      ? [value]
      : [];
  };
  return within(parseJson(textOf(path) ?? ""), "");
}

/** The agent can write the lent file, so nothing is taken from it but new values of tokens and their times. */
function isRefresh(before: unknown, after: unknown, name = ""): boolean {
  if (isRecord(before) && isRecord(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].every((key) => isRefresh(before[key], after[key], key));
  }
  const renewable = /token|access|refresh|expir|scope|tier|subscription/i.test(name) && !/ur[il]/i.test(name);
  if (!renewable || isRecord(before) || isRecord(after)) return JSON.stringify(before) === JSON.stringify(after);
  return Boolean(after) || !before;
}

function textOf(path: string): string | undefined {
  try {
    return lstatSync(realpathSync(path)).size <= MAX_BYTES ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
