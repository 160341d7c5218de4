import { listPrograms } from "../activity/programs.ts";
import { describeRole } from "../programs/index.ts";
import type { Purpose, Role } from "../programs/types.ts";
import { MENTIONS } from "./signs.ts";

/** A line in which a task runner or a hook manager names a step that it runs. */
export interface AnnouncedStep {
  line: string;
  purposes: Purpose[];
}

/** A program as a message or an output writes it. */
export interface NamedCommand {
  words: string[];
  role: Role;
}

const MAX_LINE = 400;
const MAX_STEPS = 100;
/** `> shop@1.0.0 lint` or `[lint] Finished`. */
const TASK = /^> \S+@\S* ([\w:-]+)|^\[([\w:-]+)\] (?!\$ )/;
/** `$ tsc`, `> eslint .` or `[lint] $ go vet`. */
const COMMAND = /^(?:\S+ ){0,2}[$>] (.+)/;
/** `✔ lint (0.4 seconds)`, `Running tests...` or `lint....Passed`. */
const LABEL = /^(?:[✓✔✅]\uFE0F?|Running) +(\S+(?: \S+)?)(?: \(.*\))?$|^([^.]+)\.{3,}Passed$/;

export function readAnnouncedSteps(lines: string[]): AnnouncedStep[] {
  return lines
    .filter(announcesStep)
    .slice(-MAX_STEPS)
    .map((line) => ({ line, purposes: readPurposes(line) }));
}

export function announcesStep(line: string): boolean {
  return line.length < MAX_LINE && [TASK, COMMAND, LABEL].some((pattern) => pattern.test(line));
}

export function readNamedCommands(line: string): NamedCommand[] {
  const programs = listPrograms({ at: 0, turn: 0, line, output: "", status: "unknown" });
  return programs.map(({ words }) => ({ words, role: describeRole(words) }));
}

function readPurposes(line: string): Purpose[] {
  const task = TASK.exec(line)?.slice(1).find(Boolean);
  if (task) return describeRole(["make", task]).purposes;
  const command = COMMAND.exec(line)?.[1];
  if (command) return readNamedCommands(command).flatMap(({ role }) => (role.aspect === "format" ? [] : role.purposes));
  const label = LABEL.exec(line)?.slice(1).find(Boolean) ?? "";
  return (Object.keys(MENTIONS) as Purpose[]).filter((purpose) => MENTIONS[purpose].test(label));
}
