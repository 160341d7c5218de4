import { assignStatuses } from "./statuses.ts";
import { flattenSteps, readSteps } from "./steps.ts";
import type { Command, Program } from "./types.ts";

const parsed = new WeakMap<Command, Program[]>();

/** The programs of a command line, in the order in which they start. Each command is parsed once. */
export function listPrograms(command: Command): Program[] {
  let programs = parsed.get(command);
  if (!programs) {
    const steps = readSteps(command.line);
    assignStatuses(steps, command.status === "refused" ? "not-run" : command.status, command.output);
    programs = flattenSteps(steps).filter(({ words, redirects }) => words.length + redirects.length > 0);
    parsed.set(command, programs);
  }
  return programs;
}

/** The `at` of one of a command's programs. It lies between the command's own and that of whatever came next. */
export function placeProgram(command: Command, index: number): number {
  return command.at + index / (listPrograms(command).length + 1);
}
