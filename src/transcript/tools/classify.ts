import { type Fields, fieldsOf, stringOf } from "../../input/json.ts";
import type { Action } from "../action.ts";
import { findPatchedPaths, linesBetween, linesFromOffset, shellAction } from "./arguments.ts";
import { scriptAction } from "./script.ts";

const PATH_KEYS = ["file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path", "file", "paths"];
const MAIN_KEYS = ["command", "cmd", "file_path", "filePath", "absolute_path", "path", "pattern", "description"];

const EDITS = /edit|write/i;
const OTHER_EDITS = /(?:create|replace)(?:$|\w*file)/i;
const READS = /read|view|open|attachment/i;
const SEARCHES = /^(?:grep|grep_search|search_file_content)$/i;
const LISTS = /^(?:glob|ls|list|list_dir|list_directory)$/i;
const PLANS = /^(?:todo_?write|update_plan)$/i;
const DELEGATES = /^(?:task|agent|spawn_agent|invoke_agent|delegate_to_agent)$/i;

/**
 * Tells what a call did from the names that agents commonly give their tools and arguments. It serves formats whose
 * tools can be anything (ATIF), and the tools that a user adds to a CLI (MCP).
 */
export function classifyUnknownTool(name: string, input: unknown): Action {
  const args = fieldsOf(input);
  const paths = PATH_KEYS.flatMap((key) => args[key]).filter((path) => typeof path === "string");
  const action =
    classifyFileTool(name, args, paths) ??
    classifyCommand(name, args) ??
    classifyByName(name, args, paths) ??
    classifyText(typeof input === "string" ? [input] : Object.values(args).flat());
  action.folder ??= stringOf(args.workdir ?? args.cwd ?? args.dir_path ?? args.directory);
  return action;
}

/** The name of the argument that best tells a person what a call is about. */
export function findMainArgument(input: unknown): string | undefined {
  const args = fieldsOf(input);
  return MAIN_KEYS.find((key) => key in args);
}

function classifyFileTool(name: string, args: Fields, paths: string[]): Action | undefined {
  if (paths.length === 0) return undefined;
  const isEditor = EDITS.test(name);
  const content = stringOf(args.content ?? args.file_text);
  // Anthropic's editor tool also shows files, with the command "view".
  if (isEditor && args.command !== "view") return { kind: "edit", paths, content };
  if (!isEditor && !READS.test(name)) {
    return OTHER_EDITS.test(name) ? { kind: "edit", paths, content, unknownOutput: true } : undefined;
  }
  const [first, last] = Array.isArray(args.view_range) ? args.view_range : [args.start_line, args.end_line];
  const lines = linesBetween(first, last) ?? linesFromOffset(args.offset, args.limit);
  return { kind: "read", paths, lines, ...(isEditor && { reformats: true }) };
}

function classifyCommand(name: string, args: Fields): Action | undefined {
  const action = shellAction(args.command ?? args.cmd);
  // A converted Claude Code log keeps the name of its shell tool.
  return action && name === "Bash" ? { ...action, keepsFolder: true } : action;
}

function classifyByName(name: string, args: Fields, paths: string[]): Action | undefined {
  if (SEARCHES.test(name)) return { kind: "search", over: "contents", pattern: stringOf(args.pattern), paths };
  if (LISTS.test(name)) return { kind: "search", over: "names", pattern: stringOf(args.pattern), paths };
  if (PLANS.test(name)) return { kind: "other", showsNoFiles: true };
  return DELEGATES.test(name) ? { kind: "delegate", prompt: stringOf(args.prompt ?? args.message) } : undefined;
}

/** A script or a patch is known by its own text, whatever the tool is called. */
function classifyText(values: unknown[]): Action {
  const script = values.length === 1 ? scriptAction(values[0]) : undefined;
  if (script) return script;
  const paths = values.flatMap((value) => findPatchedPaths(stringOf(value) ?? ""));
  return paths.length > 0 ? { kind: "edit", paths, unknownOutput: true } : { kind: "other" };
}
