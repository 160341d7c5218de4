import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, lstatSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkOwner, OWNER, OWNER_PATTERN } from "./owner.ts";

const NAME = new RegExp(`^overclaim-(${OWNER_PATTERN.source})-`);
const REAPER = join(import.meta.dirname, "reaper.js");

/** Waits for this process to die, however it does, remembering the last list of process groups that it was sent. */
const WATCHDOG = 'while read -r line; do groups=$line; done; exec "$@" $groups';

const folders = new Set<string>();
let watchdog: ChildProcess | undefined;

/** A temporary folder. If this process is killed, a watchdog removes it and ends all that the process started. */
export function scratchFolder(): string {
  watchdog ??= startWatchdog();
  for (const old of folders) if (!existsSync(old)) folders.delete(old);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), `overclaim-${OWNER}-`)));
  folders.add(folder);
  return folder;
}

/** Tells the watchdog which process groups to kill if this process dies. */
export function watchGroups(groups: number[]): void {
  watchdog?.stdin?.write(`${groups.join(" ")}\n`);
}

/** This user's temporary folders under `dir`, each with the process that made it. */
export function listScratchFolders(dir: string): { path: string; owner: string }[] {
  return readdirSync(dir).flatMap((name) => {
    const [path, owner] = [join(dir, name), NAME.exec(name)?.[1]];
    return owner && lstatSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.() ? { path, owner } : [];
  });
}

function startWatchdog(): ChildProcess {
  const options = { detached: true, cwd: "/", env: { PATH: process.env.PATH } };
  // Clear up after earlier runs whose watchdog died with them, as in a power cut.
  const dead = new Set(
    listScratchFolders(tmpdir()).flatMap(({ owner }) => (checkOwner(owner) === "dead" ? owner : [])),
  );
  for (const owner of dead)
    spawn(process.execPath, [REAPER, tmpdir(), owner], { ...options, stdio: "ignore" }).on("error", () => {});
  const args = ["-c", WATCHDOG, "overclaim-watchdog", process.execPath, REAPER, realpathSync(tmpdir()), OWNER];
  const child = spawn("/bin/sh", args, { ...options, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  (child.stdin as Socket | null)?.on("error", () => {}).unref();
  process.on("exit", () => [...folders].some((folder) => existsSync(folder)) || child.kill("SIGKILL"));
  return child;
}
