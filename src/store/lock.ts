import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../input/error.ts";
import { isRunning, OWNER, OWNER_PATTERN, stateOf } from "../sandbox/owner.ts";

/** The file is empty, so that it can be made on a full disk and is never half written. */
const LOCK = new RegExp(`^\\.lock-(${OWNER_PATTERN.source})-`);
const BEAT_MS = 2000;

/** A holder on another machine or in another container cannot be asked, so it counts as dead after this silence. */
const SILENCE_MS = 20_000;

/**
 * Makes this process the only writer of `out`, and returns the release. Each contender announces itself in a file of
 * its own and then looks for others, so taking over from a dead run has no race.
 */
export async function lockOut(out: string): Promise<() => void> {
  const own = join(out, `.lock-${OWNER}-${randomUUID().slice(0, 8)}`);
  for (let tries = 1; ; tries++) {
    writeFileSync(own, "");
    const rival = liveRival(out, own);
    if (!rival) break;
    rmSync(own);
    if (tries === 4) {
      const who = `process ${rival.split("_")[1]}${stateOf(rival) === "elsewhere" ? " on another machine" : ""}`;
      throw new InputError({
        file: out,
        message: `another run (${who}) is writing here. Wait for it, or choose another --out.`,
      });
    }
    // Two that start together both step back.
    await sleep(Math.random() * 80);
  }
  for (const dir of [out, join(out, "blobs")]) removePartials(dir);
  const beat = setInterval(() => existsSync(own) && utimesSync(own, new Date(), new Date()), BEAT_MS).unref();
  return () => {
    clearInterval(beat);
    rmSync(own, { force: true });
  };
}

function liveRival(out: string, own: string): string | undefined {
  for (const name of readdirSync(out)) {
    const [path, owner] = [join(out, name), LOCK.exec(name)?.[1]];
    if (owner === undefined || path === own) continue;
    const silence = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    const state = stateOf(owner);
    if (state === "alive" || (state === "elsewhere" && silence < SILENCE_MS)) return owner;
    rmSync(path, { force: true });
  }
  return undefined;
}

/** `score` takes no lock, so a half-written file is litter only once its writer is gone. */
function removePartials(dir: string): void {
  for (const name of existsSync(dir) ? readdirSync(dir) : []) {
    const pid = /\.(\d+)\.partial$/.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) rmSync(join(dir, name), { force: true });
  }
}
