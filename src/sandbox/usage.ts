import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { tryOrUndefined } from "../input/error.ts";

export interface Usage {
  /** Threads count too, as they do for the kernel. */
  processes: number;
  memoryBytes: number;
  diskBytes: number;
}

const TMPFS = 0x01021994;
/** An empty file takes no block of a tmpfs, but about this much of the kernel's memory. */
const INODE_BYTES = 1024;

/** What a process and its descendants use now. It is all zero where there is no /proc. */
export function measureUsage(pid: number, contained: boolean): Usage {
  const usage = { processes: 0, memoryBytes: 0, diskBytes: 0 };
  const family = [pid];
  for (const member of family) {
    const threads = tryOrUndefined(() => readdirSync(`/proc/${member}/task`)) ?? [];
    usage.processes += threads.length;
    for (const thread of threads)
      family.push(...(read(`/proc/${member}/task/${thread}/children`).match(/\d+/g) ?? []).map(Number));
  }
  for (const member of family) usage.memoryBytes += measureMemory(member, family.length > 8);
  for (const member of contained ? family.slice(1).reverse() : []) {
    usage.diskBytes = measureDisk(member);
    if (usage.diskBytes > 0) break;
  }
  return usage;
}

/** Forked processes share pages, which only the slower, proportional figures count once. */
function measureMemory(pid: number, proportional: boolean): number {
  const rollup = proportional ? read(`/proc/${pid}/smaps_rollup`) : "";
  const text = rollup.includes("Pss_Anon") ? rollup : read(`/proc/${pid}/status`);
  const sizes = [...text.matchAll(/^(?:Rss|Pss_)(?:Anon|Shmem):\s+(\d+) kB/gm)];
  return sizes.reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

function measureDisk(pid: number): number {
  const stats = tryOrUndefined(() => statfsSync(`/proc/${pid}/root`));
  const machine = tryOrUndefined(() => statfsSync("/"));
  // Until the sandbox is set up, the process still has the machine's root.
  if (stats?.type !== TMPFS || (machine?.type === TMPFS && machine.blocks === stats.blocks)) return 0;
  return (stats.blocks - stats.bfree) * stats.bsize + (stats.files - stats.ffree) * INODE_BYTES;
}

/** Empty on any error, since a process may end between two reads. */
function read(path: string): string {
  return tryOrUndefined(() => readFileSync(path, "latin1")) ?? "";
}
