import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, InputError } from "../input/error.ts";
import { replaceFile } from "./file.ts";

const LOCK = /^\.lock-[0-9a-f-]{36}$/;
const BEAT_MS = 2000;

/** A holder on another machine or in another container cannot be asked, so it counts as dead after this silence. */
const SILENCE_MS = 20_000;

interface Holder {
  pid: number;
  /** Tells the process from a later one with the same id. */
  started: string | undefined;
  machine: string;
}

/**
 * Makes this process the only writer of `out`, and returns the release. Each contender announces itself in a file of
 * its own and then looks for others, so taking over from a dead run has no race.
 */
export async function lockOut(out: string): Promise<() => void> {
  const own = join(out, `.lock-${randomUUID()}`);
  const self: Holder = { pid: process.pid, started: startOf(process.pid), machine: machine() };
  for (let tries = 1; ; tries++) {
    replaceFile(own, JSON.stringify(self));
    const rival = liveRival(out, own, self.machine);
    if (!rival) break;
    rmSync(own);
    if (tries === 4) {
      const where = rival.machine === self.machine ? "" : " on another machine";
      const message = `another run (process ${rival.pid}${where}) is writing here. Wait for it, or choose another --out.`;
      throw new InputError({ file: out, message });
    }
    // Two that start together both step back.
    await sleep(Math.random() * 80);
  }
  const beat = setInterval(() => existsSync(own) && utimesSync(own, new Date(), new Date()), BEAT_MS).unref();
  return () => {
    clearInterval(beat);
    rmSync(own, { force: true });
  };
}

function liveRival(out: string, own: string, here: string): Holder | undefined {
  for (const name of readdirSync(out)) {
    const path = join(out, name);
    if (!LOCK.test(name) || path === own) continue;
    const holder = attempt(() => JSON.parse(readFileSync(path, "utf8")) as Holder);
    const silence = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (holder && (holder.machine === here ? isAlive(holder) : silence < SILENCE_MS)) return holder;
    rmSync(path, { force: true });
  }
  return undefined;
}

function isAlive({ pid, started }: Holder): boolean {
  if (started !== undefined) return startOf(pid) === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Undefined for a process that is gone or a zombie, and where there is no /proc. */
function startOf(pid: number): string | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}

function machine(): string {
  return `${hostname()} ${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`;
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
