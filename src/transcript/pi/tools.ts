import { stringOf } from "../../input/json.ts";
import { editAction, linesFromOffset, readAction, searchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

export const PI_TOOLS: ToolTable = {
  read: (args) => readAction(args.path, linesFromOffset(args.offset, args.limit)),
  grep: (args) => searchAction("contents", args.pattern, args.path),
  find: (args) => searchAction("names", args.pattern, args.path),
  ls: (args) => searchAction("names", undefined, args.path),
  bash: (args) => shellAction(args.command),
  write: (args) => editAction(args.path, args.content),
  edit: (args) => editAction(args.path),
  subagent: (args) => ({ kind: "delegate", prompt: stringOf(args.task) }),
};

/** A command that did not succeed is an error, whose last line gives the status unless it was stopped. */
export function findExitCode(tool: unknown, text: string, isError: boolean): number | undefined {
  if (tool !== "bash") return undefined;
  const code = isError ? /Command exited with code (\d+)\s*$/.exec(text.slice(-100))?.[1] : 0;
  return code === undefined ? undefined : Number(code);
}
