import { type Fields, isRecord } from "../../input/json.ts";

/** The keys and tokens in a login's JSON. */
export function findLoginSecrets(value: unknown, name = ""): string[] {
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => findLoginSecrets(item, key));
  const isSecret = /key|token|secret|access|refresh/i.test(name) && !/^last_refresh$|_ur[il]$|_type$/.test(name);
  return isSecret && typeof value === "string" && value.length >= 16 ? [value] : [];
}

const watchers = new Set<(secrets: string[]) => void>();

/**
 * Calls `watcher` with the tokens of each copy of a login, before an agent can read them. They may be newer than those
 * that were known when the attempt began. Returns a function that stops the calls.
 */
export function watchLentSecrets(watcher: (secrets: string[]) => void): () => void {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export function announceSecrets(login: Fields): void {
  for (const watcher of watchers) watcher(findLoginSecrets(login));
}
