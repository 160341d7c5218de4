import { listPrograms, placeProgram } from "./programs.ts";
import type { Command, FileEdit } from "./types.ts";
import { listWrittenPaths } from "./writes.ts";

/** The files that a command's programs are known to write. */
export function listShellEdits(command: Command): FileEdit[] {
  if (command.status === "refused") return [];
  return listPrograms(command).flatMap((program, index) => {
    const { status } = program;
    if (status === "not-run") return [];
    const at = placeProgram(command, index);
    return listWrittenPaths(program).map((path) => ({ at, turn: command.turn, path, status, program }));
  });
}
