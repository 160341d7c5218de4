import { readdirSync, readFileSync } from "node:fs";

/** For Linux. A zombie has ended, though its id stays until it is reaped. */
export function isAlive(pid: number): boolean {
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

/** For Linux: how many living processes were given this argument. */
export function countWithArgument(argument: string): number {
  return readdirSync("/proc").filter((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/cmdline`, "utf8").split("\0").includes(argument);
    } catch {
      return false;
    }
  }).length;
}
