import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf, tryOrUndefined } from "../input/error.ts";
import { hashOf } from "../input/hash.ts";

const MACHINE = hashOf(`${hostname()} ${tryOrUndefined(() => readlinkSync("/proc/self/ns/pid"))}`).slice(0, 6);

/** Identifies this process by its machine, its id and its start time. An id alone may be reused by a later process. */
export const OWNER = `${MACHINE}_${process.pid}_${readStartTime(process.pid) ?? 0}`;

export const OWNER_PATTERN = /[0-9a-f]{6}_\d+_\d+/;

/** "elsewhere" is another machine or container, where we cannot tell whether the process is alive. */
export function checkOwner(owner: string): "alive" | "dead" | "elsewhere" {
  const [machine, pid, started] = owner.split("_");
  if (machine !== MACHINE) return "elsewhere";
  return (started === "0" ? isRunning(Number(pid)) : readStartTime(Number(pid)) === started) ? "alive" : "dead";
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Undefined for a process that is gone or a zombie, and where there is no /proc. */
function readStartTime(pid: number): string | undefined {
  const stat = tryOrUndefined(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}
