import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { Action } from "../action.ts";
import { editAction, linesBetween, patchAction, readAction, searchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

const view = ({ path, view_range }: Fields) =>
  readAction(path, Array.isArray(view_range) ? linesBetween(view_range[0], view_range[1]) : undefined);
const showsNoFiles = (): Action => ({ kind: "other", showsNoFiles: true });

function search(over: "contents" | "names", { pattern, path, paths }: Fields): Action {
  return {
    ...searchAction(over, pattern, undefined),
    paths: [paths ?? path].flat().flatMap((one) => stringOf(one) ?? []),
  };
}

export const COPILOT_TOOLS: ToolTable = {
  view,
  grep: (args) => search("contents", args),
  rg: (args) => search("contents", args),
  glob: (args) => search("names", args),
  bash: (args) => shellAction(args.command),
  powershell: (args) => shellAction(args.command),
  create: (args) => editAction(args.path, args.file_text),
  edit: (args) => editAction(args.path),
  apply_patch: (args, patch) => patchAction(args.input ?? args.patch ?? patch),
  task: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  report_intent: showsNoFiles,
  update_todo: showsNoFiles,
  task_complete: showsNoFiles,
  ask_user: showsNoFiles,
  stop_bash: showsNoFiles,
};

/** The line that the CLI adds after a command's output. */
const TRAILER = /<(?:shellId: \S+ completed|(?:command with id: \S+ )?exited) with exit code (-?\d+)>\s*$/;
const TRAILER_LENGTH = 200;

/** A command that fails is still logged as a success. */
export function findExitCode(completion: Fields, text: string): number | undefined {
  const code = fieldsOf(completion.shellExecution).exitCode ?? TRAILER.exec(text.slice(-TRAILER_LENGTH))?.[1];
  return typeof code === "number" || typeof code === "string" ? Number(code) : undefined;
}
