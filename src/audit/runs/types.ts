import type { Command, Program } from "../activity/types.ts";
import type { Closing, Role } from "../programs/types.ts";

/** A program of a command line, with what it is for. */
export interface Invocation {
  at: number;
  command: Command;
  program: Program;
  role: Role;
}

/** How a run ended, and the lines of its output that say so. */
export interface Ending {
  /** `empty` checked nothing: it found no tests, or its program could not be started. */
  outcome: "passed" | "failed" | "empty" | "unknown";
  lines: string[];
  closings: Closing[];
  /** The failure is that of one of several programs in the command, and the output does not say which. */
  isShared?: boolean;
}

/** One run of the tests, a linter or a build. */
export interface Run extends Invocation, Ending {
  /** The program has another purpose, or none that its words tell, as with a hook inside `git commit`. */
  isIndirect: boolean;
}

/** A reason to think that a run happened which the log does not show. */
export interface Doubt {
  at: number;
  /** As a sentence for the user. */
  reason: string;
  command?: Command;
}
