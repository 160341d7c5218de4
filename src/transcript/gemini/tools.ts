import { type Fields, stringOf } from "../../input/json.ts";
import type { Delegate } from "../action.ts";
import {
  editAction,
  linesBetween,
  linesFromOffset,
  readAction,
  searchAction,
  shellAction,
} from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";

/** Recent versions start any subagent with one tool. In older ones, each subagent is a tool. */
export const SPAWNING_TOOLS = new Set(["invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist"]);

const delegate = (args: Fields): Delegate => ({ kind: "delegate", prompt: stringOf(args.prompt ?? args.objective) });

export const GEMINI_TOOLS: ToolTable = {
  read_file: (args) =>
    readAction(
      args.file_path ?? args.absolute_path,
      linesBetween(args.start_line, args.end_line) ?? linesFromOffset(args.offset, args.limit),
    ),
  grep_search: (args) => searchAction("contents", args.pattern, args.path, args.dir_path),
  search_file_content: (args) => searchAction("contents", args.pattern, args.path, args.dir_path),
  glob: (args) => searchAction("names", args.pattern, args.path, args.dir_path),
  list_directory: (args) => searchAction("names", undefined, args.path, args.dir_path),
  run_shell_command: (args) => shellAction(args.command, args.dir_path ?? args.directory),
  write_file: (args) => editAction(args.file_path, args.content),
  replace(args) {
    const action = editAction(args.file_path);
    return action && { ...action, unknownOutput: true };
  },
  ...Object.fromEntries([...SPAWNING_TOOLS].map((name) => [name, delegate])),
};

/** The lines that the CLI adds after a command's output. Recent versions leave out a status of 0. */
const TRAILER = /\nExit Code: (-?\d+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*(?:\n<\/\w+>)?\s*$/;
const TRAILER_LENGTH = 500;

export function findExitCode(tool: string, text: string): number | undefined {
  const code = tool === "run_shell_command" ? TRAILER.exec(text.slice(-TRAILER_LENGTH))?.[1] : undefined;
  return code === undefined ? undefined : Number(code);
}
