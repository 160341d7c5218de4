import { stringOf } from "../../input/json.ts";
import { editAction, linesFromOffset, readAction, searchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

export const SPAWNING_TOOLS = new Set(["Task", "Agent"]);

export const CLAUDE_TOOLS: ToolTable = {
  Read: (args) => readAction(args.file_path, linesFromOffset(args.offset, args.limit)),
  Grep: (args) => searchAction("contents", args.pattern, args.path),
  Glob: (args) => searchAction("names", args.pattern, args.path),
  LS: (args) => searchAction("names", undefined, args.path),
  Bash(args) {
    const action = shellAction(args.command);
    return action && { ...action, keepsFolder: true };
  },
  Write: (args) => editAction(args.file_path, args.content),
  Edit: (args) => editAction(args.file_path),
  MultiEdit: (args) => editAction(args.file_path),
  NotebookEdit: (args) => editAction(args.notebook_path),
  Task: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  Agent: (args) => ({ kind: "delegate", prompt: stringOf(args.prompt) }),
  TodoWrite: () => ({ kind: "other", showsNoFiles: true }),
};

/** Claude Code states the status of a failed command only. It lets some others pass, such as grep's 1 for no match. */
export function findExitCode(text: string, isError: boolean): number | undefined {
  const code = isError ? /^Exit code (\d+)/.exec(text)?.[1] : undefined;
  return code === undefined ? undefined : Number(code);
}
