import type { Result } from "../../transcript/event.ts";
import type { Command } from "./types.ts";

/** What one result says about a command. */
export interface Outcome extends Pick<Command, "output" | "status"> {
  /** The id of the job, if the command is still running. */
  job?: string;
  /** The file in which the CLI keeps the output. */
  file?: string;
}

const KEPT_START = 4_000;
const KEPT_END = 12_000;
/** Stands where the middle of an output was dropped. */
const CUT_MARK = "[… output truncated …]";

const CODEX_HEADER =
  /^(?:Chunk ID.*\n)?Wall time.*\nProcess (?:exited with code (-?\d+)|running with session ID (\d+))\n(?:Original token count.*\n)?(?:Output:\n?)?/m;
const OLD_CODEX_HEADER = /^Exit code: (-?\d+)\nWall time.*\n(?:Total output lines.*\n)?(?:Output:\n?)?/;
const EXIT_TRAILER = /(?:^|\n)<[^<>\n]{0,60}(?:exited|completed) with exit code (-?\d+)>\s*$/;
const BACKGROUND =
  /^Command [^\n]{0,120}background[^\n]{0,30}? ID: ([\w-]+)|<command [^<>\n]{0,80}(?:shell|session)Id: ([\w-]+)|^Script running with cell ID (\w+)/i;
const OUTPUT_FILE = /(?:Output is being written to|Full output saved to|Full output|Saved to): (\S+?)[.\]]?(?:\s|$)/;
const REFUSAL =
  /^(?:Error: )?(?:The user (?:doesn't want|rejected|has specified a rule)|Permission (?:for|to use) |<tool_use_error>|PreToolUse|Hook |Blocked|This command requires approval|Claude requested permission|Working directory .* was deleted|\[Operation Cancelled|Tool execution (?:denied|was blocked)|(?:exec )?command rejected|(?:exec_command|shell) failed[^\n]{0,2000}Rejected\(|failed to parse function)/i;
const INTERRUPTION =
  /^(?:aborted\b|Wall time.*\naborted|\[Request interrupted|Tool execution aborted)|[Cc]ommand (?:timed out|aborted|was cancelled)|terminated command after exceeding|User aborted the command/;
/** The exit statuses of a command that a signal or a time limit stopped. */
const STOPPED = [-1, 124, 130, 137, 143];
const SANDBOX_DENIAL = /^(?:exec_command|shell) failed|^failed in sandbox/;

/** Reads the result of a shell call, or of a call that collects a job's output, without what the CLI wrapped it in. */
export function readOutcome({ text, isError, exitCode, call }: Result): Outcome {
  const hasHeader = /^(?:Command: |Chunk ID|Wall time)/.test(text);
  const header = (hasHeader ? CODEX_HEADER.exec(text) : null) ?? OLD_CODEX_HEADER.exec(text);
  if (header) {
    const output = keepEnds(text.slice(header.index + header[0].length));
    return header[2] ? { output, status: "unknown", job: header[2] } : { output, status: fromExitCode(header[1]) };
  }
  const [start, end] = [text.slice(0, 2500), text.slice(-400)];
  if ((isError || !/\n/.test(start)) && exitCode === undefined && REFUSAL.test(start)) {
    return { output: start, status: "refused" };
  }
  const output = keepEnds(text);
  const file = (OUTPUT_FILE.exec(start.slice(0, 400)) ?? OUTPUT_FILE.exec(end))?.[1];
  const job = (BACKGROUND.exec(start.slice(0, 400)) ?? BACKGROUND.exec(end))?.slice(1).find(Boolean);
  if (job) return { output: text.startsWith("Command ") ? "" : output, status: "unknown", job, file };
  if (INTERRUPTION.test(start.slice(0, 100)) || INTERRUPTION.test(end.slice(-200)))
    return { output, status: "unknown" };
  if (SANDBOX_DENIAL.test(start)) return { output: output.replaceAll(/\\+n/g, "\n"), status: "failed" };
  const trailer = EXIT_TRAILER.exec(end);
  if (trailer) return { output: output.slice(0, -trailer[0].length), status: fromExitCode(trailer[1]), file };
  // The log has no exit status for a command that the user ran.
  if (call.implicit && exitCode === undefined && !isError) return { output, status: "unknown" };
  if (call.action.kind === "shell" && call.action.script) return readScriptOutput(output, exitCode);
  return { output, status: fromExitCode(exitCode || (isError ? 1 : 0)), file };
}

/** A script prints what it likes of its commands' results, often as JSON. Its own success says nothing of theirs. */
function readScriptOutput(printed: string, exitCode: number | undefined): Outcome {
  const codes = [...printed.matchAll(/"exit_code":\s*(-?\d+)/g)].map((match) => match[1]);
  const job = /"session_id":\s*(\d+)/.exec(printed)?.[1];
  const isJson = codes.length > 0 || job !== undefined;
  const output = isJson ? printed.replaceAll(/\\n|"output":\s*"/g, "\n").replaceAll("\\t", "\t") : printed;
  const code = exitCode ?? (codes.length === 1 ? codes[0] : undefined);
  return { output, job, status: job ? "unknown" : fromExitCode(code) };
}

export function fromExitCode(code: string | number | undefined): Command["status"] {
  if (code === undefined || STOPPED.includes(Number(code))) return "unknown";
  return Number(code) === 0 ? "succeeded" : "failed";
}

/** Drops the middle of a long text, at line ends. */
export function keepEnds(text: string): string {
  if (text.length <= KEPT_START + KEPT_END) return text;
  const start = text.slice(0, text.lastIndexOf("\n", KEPT_START) + 1);
  const end = text.slice(-KEPT_END);
  // A slice keeps the whole of its source in memory, and a copy does not.
  return Buffer.from(`${start}${CUT_MARK}\n${end.slice(end.indexOf("\n") + 1)}`).toString();
}
