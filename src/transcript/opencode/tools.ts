import { stringOf } from "../../input/json.ts";
import { editAction, linesFromOffset, patchAction, readAction, searchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

export const OPENCODE_TOOLS: ToolTable = {
  read: (args) => readAction(args.filePath, linesFromOffset(args.offset, args.limit)),
  grep: (args) => searchAction("contents", args.pattern, args.path),
  glob: (args) => searchAction("names", args.pattern, args.path),
  list: (args) => searchAction("names", undefined, args.path),
  bash: (args) => shellAction(args.command, args.workdir),
  write: (args) => editAction(args.filePath, args.content),
  edit: (args) => editAction(args.filePath),
  apply_patch: (args) => patchAction(args.patchText),
  task: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  todowrite: () => ({ kind: "other", showsNoFiles: true }),
};
