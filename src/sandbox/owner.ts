import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { codeOf, quietly } from "../input/error.ts";
import { hashOf } from "../input/hash.ts";

/** Names this process among all that ever ran: its machine, its id, and its start, which tells it from a later namesake. */
export const OWNER = `${hashOf(`${hostname()} ${quietly(() => readlinkSync("/proc/self/ns/pid"))}`).slice(0, 6)}_${process.pid}_${startOf(process.pid) ?? 0}`;

export const OWNER_PATTERN = /[0-9a-f]{6}_\d+_\d+/;

/** A process on another machine, or in another container, cannot be asked. */
export function stateOf(owner: string): "alive" | "dead" | "elsewhere" {
  const [machine, pid, started] = owner.split("_");
  if (machine !== OWNER.split("_")[0]) return "elsewhere";
  return (started === "0" ? isRunning(Number(pid)) : startOf(Number(pid)) === started) ? "alive" : "dead";
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Undefined for a process that is gone or a zombie, and where there is no /proc. */
function startOf(pid: number): string | undefined {
  const stat = quietly(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}
