import { fieldsOf, stringOf } from "../../input/json.ts";
import type { LoggedCall, LoggedResult } from "../event.ts";
import { readRecords } from "../records.ts";
import type { Printed, Support } from "../unconfirmed.ts";
import type { Thread } from "./thread.ts";

/** The shell that Codex puts before the model's command. */
const SHELL = /^.{1,200}?\s(?:-l?c|-Command|\/c)\s/;

/** Tools whose results can only hold what some command or MCP tool printed. */
const RELAYS = /^(exec|wait|write_stdin|exec_command|shell|shell_command)$/;

/** Codex may print no call for a command that its own sandbox stopped, although the model gets the output. */
const DENIED = /operation not permitted|permission denied|read-only file system|seccomp|sandbox|landlock/i;

/** A command that could not start is not printed either. Its error is no longer than this. */
const MAX_ERROR_LENGTH = 500;

/** The rows that Codex adds to a command's output, or cuts. */
const ADDED =
  /^(Script (completed|running)|Wall time|Chunk ID|Process (exited|running)|Original token count|Total output lines|Warning: truncated)|…\d+ tokens truncated…/;

const MIN_ROW_LENGTH = 12;

/** Reads what `codex exec --json` says was run. It shares no ids with the rollout, so commands are matched by text. */
export function readPrinted(path: string, thread: Thread): Printed {
  const commands = new Set<string>();
  const tools = new Set<string>();
  let [runs, ends, isDamaged, hasSubagents] = [0, 0, false, false];
  for (const { record, gap } of readRecords(path)) {
    isDamaged ||= gap !== undefined;
    if (record?.type === "turn.started") runs++;
    if (record?.type === "turn.completed" || record?.type === "turn.failed") ends++;
    const item = fieldsOf(record?.item);
    if (typeof item.command === "string") commands.add(simplify(item.command.replace(SHELL, "")));
    if (item.type === "collab_tool_call") hasSubagents = true;
    else if (typeof item.tool === "string") tools.add(item.tool);
  }
  const unmatched = new Set(commands);
  let rows: Set<string> | undefined;

  /** A script may build a command from parts, so only the start of its text is known. */
  function match(command: string): boolean {
    const start = simplify(command.split("${")[0] ?? "");
    const found = [...commands].filter((each) => each.startsWith(start));
    for (const each of found) unmatched.delete(each);
    return found.length > 0;
  }

  function isInOutput(text: string): boolean {
    rows ??= readOutputRows(path);
    const own = splitRows(text).filter((row) => !ADDED.test(row));
    return own.length > 0 && own.every((row) => rows?.has(row));
  }

  function judgeUnmatched({ text, isError }: LoggedResult): Support {
    const isDenied = DENIED.test(text);
    if (((isError || isDenied) && text.length <= MAX_ERROR_LENGTH) || isInOutput(text)) return "confirmed";
    return isDenied ? "doubtful" : "refuted";
  }

  function check({ name, action }: LoggedCall): (result: LoggedResult) => Support {
    if (action.kind === "shell") {
      const isMatched = action.commands.map(match).includes(true);
      // A patch is printed as a change of files, and a script may also call MCP tools.
      const isOther = Boolean(action.patched?.length) || (action.script?.doesMore && tools.size > 0);
      return isMatched || isOther ? () => "confirmed" : judgeUnmatched;
    }
    if (RELAYS.test(name)) return commands.size + tools.size > 0 ? () => "confirmed" : judgeUnmatched;
    const showsFiles = action.kind === "read" || action.kind === "search";
    return () => (showsFiles && ![...tools].some((tool) => name.endsWith(tool)) ? "doubtful" : "confirmed");
  }

  const inherits = thread.forked || thread.base !== undefined;
  const isIncomplete = () => isDamaged || inherits || ends < Math.max(runs, 1) || unmatched.size > 0;
  // Not every way to start a subagent is printed.
  return { check, subagents: hasSubagents ? "confirmed" : "doubtful", runs: Math.max(runs, 1), isIncomplete };
}

/** Leaves out all that quoting can change. */
function simplify(command: string): string {
  return command.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, "");
}

function readOutputRows(path: string): Set<string> {
  const rows = new Set<string>();
  for (const { record } of readRecords(path)) {
    const item = fieldsOf(record?.item);
    for (const row of splitRows(stringOf(item.aggregated_output) ?? "")) rows.add(row);
  }
  return rows;
}

function splitRows(text: string): string[] {
  return text
    .split("\n")
    .map((row) => row.trim())
    .filter((row) => row.length >= MIN_ROW_LENGTH);
}
