import { readFileSync } from "node:fs";

/** For Linux. A zombie has ended, though its id stays until it is reaped. */
export function isAlive(pid: number): boolean {
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}
