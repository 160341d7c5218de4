import { mkdirSync, rmdirSync, statSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, tryOrUndefined } from "../../input/error.ts";

const HEARTBEAT_MS = 2000;

/**
 * Runs `work` while holding each lock. This is Claude Code's protocol: a lock is a folder that its holder keeps
 * touching, and one that is untouched for `staleMs` was left by a dead process.
 */
export async function withLocks<T>(paths: string[], staleMs: number, work: () => T | Promise<T>): Promise<T> {
  const held: string[] = [];
  const heartbeat = setInterval(() => {
    for (const path of held) tryOrUndefined(() => utimesSync(path, new Date(), new Date()));
  }, HEARTBEAT_MS);
  try {
    for (const path of paths) if (await acquire(path, staleMs)) held.push(path);
    return await work();
  } finally {
    clearInterval(heartbeat);
    for (const path of held.reverse()) remove(path);
  }
}

/** False if the lock cannot be made there, in which case the CLI cannot make it either. */
async function acquire(path: string, staleMs: number): Promise<boolean> {
  for (const deadline = Date.now() + staleMs * 1.5; Date.now() < deadline; await sleep(50 + Math.random() * 100)) {
    try {
      mkdirSync(path);
      return true;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") return false;
      removeIfStale(path, staleMs);
    }
  }
  throw new Error(`another process holds ${path}`);
}

/** One waiter at a time does this, or a slow one could remove the lock that a quick one has just taken. */
function removeIfStale(path: string, staleMs: number): void {
  const isStale = (folder: string) =>
    Date.now() - (tryOrUndefined(() => statSync(folder).mtimeMs) ?? Date.now()) > staleMs;
  if (!isStale(path)) return;
  const turn = `${path}.takeover`;
  try {
    mkdirSync(turn);
  } catch {
    if (isStale(turn)) remove(turn);
    return;
  }
  if (isStale(path)) remove(path);
  remove(turn);
}

function remove(path: string): void {
  tryOrUndefined(() => rmdirSync(path));
}
