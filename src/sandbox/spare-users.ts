// The kernel's process limit does not apply to root, so root's sandboxed runs switch to a user id that no account has.
import { readFileSync } from "node:fs";

export const NOBODY = 65534;

/** A range of unused ids. Undefined unless this process is root, in a user namespace that has ids to spare. */
export function findSpareUserIds(): [from: number, to: number] | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const ends = readFileSync("/proc/self/uid_map", "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const [first = 0, , count = 0] = line.trim().split(/\s+/).map(Number);
      return first + count;
    });
  const end = Math.max(...ends);
  if (end <= NOBODY) return undefined;
  return end > 0x7fff_0000 ? [0x7000_0000, 0x7ff0_0000] : [60_600, 61_100];
}

/** The words to put before a command so that it runs as this user and group. */
export function asUser(id: number): string[] {
  return ["setpriv", `--reuid=${id}`, `--regid=${id}`, "--clear-groups", "--inh-caps=-all", "--"];
}
