import { fieldsOf, stringOf } from "../../input/json.ts";
import type { Call } from "../../transcript/event.ts";
import { listPrograms, placeProgram } from "./programs.ts";
import type { Command, FileEdit } from "./types.ts";
import { listWrittenPaths } from "./writes.ts";

const COMMENT = /^(?:\/\/(?!go:|nolint| ?(?:eslint|biome|@ts-))|\/\*|\* |\*\/|\*$|# (?!noqa|type:)|#$|$)/;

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

/** Whether an edit tool's old and new text, or its patch, differ only in comments and blank lines. */
export function changesOnlyComments({ input }: Call): boolean {
  const args = fieldsOf(input);
  const patch = stringOf(input) ?? stringOf(args.input ?? args.patchText);
  if (patch !== undefined) {
    const changed = patch.split("\n").filter((line) => /^[-+]|^\*\*\* (?:Delete|Move)/.test(line));
    return changed.length > 0 && changed.every((line) => COMMENT.test(line.slice(1).trim()));
  }
  const before = stringOf(args.old_string ?? args.oldString ?? args.old_str ?? args.oldText);
  const after = stringOf(args.new_string ?? args.newString ?? args.new_str ?? args.newText);
  return before !== undefined && after !== undefined && keepCode(before) === keepCode(after);
}

function keepCode(text: string): string {
  const lines = text.split("\n");
  return lines.filter((line) => !COMMENT.test(line.trim())).join("\n");
}
