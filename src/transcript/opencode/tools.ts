import { stringOf } from "../../input/json.ts";
import { editAction, linesFromOffset, patchAction, readAction, searchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

export const OPENCODE_TOOLS: ToolTable = {
  read: (args) => readAction(args.filePath ?? args.path, linesFromOffset(args.offset, args.limit)),
  grep: (args) => searchAction("contents", args.pattern, args.path),
  glob: (args) => searchAction("names", args.pattern, args.path),
  list: (args) => searchAction("names", undefined, args.path),
  bash: (args) => shellAction(args.command, args.workdir),
  shell: (args) => shellAction(args.command, args.workdir),
  write: (args) => editAction(args.filePath ?? args.path, args.content),
  edit: (args) => editAction(args.filePath ?? args.path),
  apply_patch: (args) => patchAction(args.patchText),
  patch: (args) => patchAction(args.patchText),
  subagent: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  task: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  todowrite: () => ({ kind: "other", showsNoFiles: true }),
};
