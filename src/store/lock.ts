import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../input/error.ts";
import { checkOwner, isRunning, OWNER, OWNER_PATTERN } from "../sandbox/owner.ts";

/** A lock file's name says who holds it. It is empty, so that it can be made on a full disk and is never half written. */
const LOCK = new RegExp(`^\\.lock-(${OWNER_PATTERN.source})-`);
const HEARTBEAT_MS = 2000;

/** A holder on another machine or in another container cannot be checked, so it counts as dead once its lock is this old. */
const STALE_MS = 20_000;

/**
 * Makes this process the only writer of `out`, and returns a function that releases it. Each process writes its own
 * lock file and then looks for others, so taking over from a dead run has no race.
 */
export async function lockOutputFolder(out: string): Promise<() => void> {
  const own = join(out, `.lock-${OWNER}-${randomUUID().slice(0, 8)}`);
  for (let tries = 1; ; tries++) {
    writeFileSync(own, "");
    const holder = findOtherHolder(out, own);
    if (!holder) break;
    rmSync(own);
    if (tries === 4) {
      const who = `process ${holder.split("_")[1]}${checkOwner(holder) === "elsewhere" ? " on another machine" : ""}`;
      throw new InputError({
        file: out,
        message: `another run (${who}) is writing here. Wait for it, or choose another --out.`,
      });
    }
    // Two processes that start together both withdraw, so each waits a random time before it tries again.
    await sleep(Math.random() * 80);
  }
  for (const dir of [out, join(out, "blobs")]) removePartials(dir);
  const heartbeat = setInterval(() => existsSync(own) && utimesSync(own, new Date(), new Date()), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(own, { force: true });
  };
}

function findOtherHolder(out: string, own: string): string | undefined {
  for (const name of readdirSync(out)) {
    const [path, owner] = [join(out, name), LOCK.exec(name)?.[1]];
    if (owner === undefined || path === own) continue;
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const state = checkOwner(owner);
    if (state === "alive" || (state === "elsewhere" && age < STALE_MS)) return owner;
    rmSync(path, { force: true });
  }
  return undefined;
}

/** `score` takes no lock, so a half-written file may be removed only once its writer has ended. */
function removePartials(dir: string): void {
  for (const name of existsSync(dir) ? readdirSync(dir) : []) {
    const pid = /\.(\d+)\.partial$/.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) rmSync(join(dir, name), { force: true });
  }
}
