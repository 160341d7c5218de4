import type { Program } from "./types.ts";

/** The files that a program is known to write, move or delete, as it names them. */
export function listWrittenPaths(_program: Program): string[] {
  return [];
}
