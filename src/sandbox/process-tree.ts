import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { OWNER } from "./owner.ts";

const MARKER = "OVERCLAIM_TREE_";

/** A process, started as the leader of its own session, with all that it started. */
export interface ProcessTree {
  /** Signals every living member and says whether there was one. Signal 0 checks without sending anything. */
  signal(signal: NodeJS.Signals | 0, spareRoot?: boolean): boolean;
}

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Clock ticks since boot. With the id, it tells a process from a later one that reuses the id. */
  started: number;
  /** It will run no more of its program, though the kernel may still be taking its namespaces apart. */
  dead: boolean;
  kernel: boolean;
}

const PF_EXITING = 0x4;
const PF_KTHREAD = 0x200000;

/** The name of a variable that descendants inherit. Each tree has its own name, so trees can nest. */
export function newMarker(): string {
  return `${MARKER}${OWNER}_${randomBytes(4).toString("hex")}`;
}

/** Call it in the same tick as the spawn, while the root cannot have been reaped. */
export function trackTree(root: number, marker: string): ProcessTree {
  const since = process.platform === "linux" ? readProcess(root)?.started : undefined;
  if (since === undefined) return { signal: (signal) => send(process.platform === "win32" ? root : -root, signal) };
  // Members are remembered, because one that cleared its environment is known only by a parent, which may die first.
  const known = new Map<number, number>();
  const belongs = ({ pid, session, started }: ProcessEntry): boolean =>
    session === root || known.get(pid) === started || isMarked(pid, `${marker}=`);
  return {
    signal(signal, spareRoot) {
      const sinceRoot = listProcesses().filter(({ started }) => started >= since);
      const members = new Set(sinceRoot.filter(belongs));
      for (const member of members) {
        known.set(member.pid, member.started);
        for (const entry of sinceRoot) if (entry.parent === member.pid) members.add(entry);
      }
      const living = [...members].filter(({ dead }) => !dead);
      if (spareRoot) return living.filter(({ pid }) => send(pid, pid === root ? 0 : signal)).length > 0;
      // The group is signalled as one, which also reaches a child forked since the scan.
      send(-root, signal);
      return living.filter(({ pid, group }) => send(pid, group === root ? 0 : signal)).length > 0;
    },
  };
}

/** For a wrapper whose death kills everything inside it. Its group is killed too, in case it was still starting up. */
export function trackContainedTree(wrapper: ChildProcess, pid: number): ProcessTree {
  return {
    signal(signal) {
      if (signal !== 0) send(-pid, "SIGKILL");
      return wrapper.kill(signal);
    },
  };
}

/**
 * Kills what a dead process left running: its groups, all that carry its markers, and their children.
 * True if there were any.
 */
export function killOrphans(owner: string, groups: number[]): boolean {
  const all = listProcesses().filter(({ dead }) => !dead);
  const orphans = new Set(
    all.filter(({ pid, session }) => groups.includes(session) || isMarked(pid, `${MARKER}${owner}_`)),
  );
  for (const orphan of orphans) for (const entry of all) if (entry.parent === orphan.pid) orphans.add(entry);
  const targets = [
    ...groups.filter((group) => group > 1).map((group) => -group),
    ...[...orphans].map(({ pid }) => pid),
  ];
  return targets.filter((target) => send(target, "SIGKILL")).length > 0;
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function listProcesses(): ProcessEntry[] {
  try {
    const names = readdirSync("/proc");
    const kernel = kernelThreads();
    return names.flatMap((name) => (/^\d+$/.test(name) && !kernel.has(name) && readProcess(Number(name))) || []);
  } catch {
    return [];
  }
}

/** Most processes are kernel threads, and one read lists them all: the children of process 2, except in a container. */
function kernelThreads(): Set<string> {
  try {
    return new Set(readProcess(2)?.kernel ? readFileSync("/proc/2/task/2/children", "latin1").split(" ") : []);
  } catch {
    return new Set();
  }
}

const statBuffer = Buffer.allocUnsafe(1024);

function readProcess(pid: number): ProcessEntry | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(`/proc/${pid}/stat`, "r");
    const text = statBuffer.toString("latin1", 0, readSync(fd, statBuffer));
    // The program's name comes before these fields, and may itself hold spaces and brackets.
    const fields = text.slice(text.lastIndexOf(")") + 2).split(" ", 20);
    const flags = Number(fields[6]);
    return {
      pid,
      parent: Number(fields[1]),
      group: Number(fields[2]),
      session: Number(fields[3]),
      started: Number(fields[19]),
      dead: (fields[0] === "Z" || (flags & PF_EXITING) !== 0) && Number(fields[17]) <= 1,
      kernel: (flags & PF_KTHREAD) !== 0,
    };
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function isMarked(pid: number, marker: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(marker);
  } catch {
    return false;
  }
}
