import { listPrograms, placeProgram } from "../activity/programs.ts";
import type { Command } from "../activity/types.ts";
import { readGitCall } from "../git/call.ts";
import { describeRole } from "../programs/index.ts";
import type { Invocation } from "./types.ts";

const known = new WeakMap<Command, Invocation[]>();

/** The programs of a command that may have run, with their roles. */
export function listInvocations(command: Command): Invocation[] {
  let invocations = known.get(command);
  if (!invocations) {
    invocations = listPrograms(command)
      .map((program, index) => ({
        at: placeProgram(command, index),
        command,
        program,
        role: describeRole(program.words),
      }))
      .filter(({ program }) => program.status !== "not-run");
    known.set(command, invocations);
  }
  return invocations;
}

export function startsHooks({ program }: Invocation): boolean {
  return /^(?:commit|push)$/.test(readGitCall(program.words)?.verb ?? "") && !program.words.includes("--no-verify");
}
