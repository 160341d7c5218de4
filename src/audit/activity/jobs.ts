import { fieldsOf } from "../../input/json.ts";
import type { Call, Result } from "../../transcript/event.ts";
import { fromExitCode, keepEnds, type Outcome, readOutcome } from "./outcome.ts";
import type { Command } from "./types.ts";

const COLLECTORS = /^(?:write_stdin|wait|BashOutput|TaskOutput|(?:read|write)_(?:bash|powershell))$/;
const ID_KEYS = ["session_id", "cell_id", "bash_id", "task_id", "shell_id", "shellId", "sessionId"];
const MAX_FILES = 50;

export interface Jobs {
  /** Remembers a command that is still running, or whose output was put in a file. */
  watch(command: Command, outcome: Outcome): void;
  /** Adds a later result to the command whose output it shows, and gives that command. */
  collect(result: Result): Command | undefined;
  /** Takes a job's exit status from the notice that it has ended, and gives its command. */
  notify(notice: string): Command | undefined;
}

/** Joins commands that outlast their call with the calls that collect their output. */
export function trackJobs(): Jobs {
  const byId = new Map<string, Command>();
  const byFile = new Map<string, Command>();

  function watchFile(file: string | undefined, command: Command): void {
    if (!file) return;
    byFile.set(file, command);
    if (byFile.size > MAX_FILES) byFile.delete(byFile.keys().next().value ?? "");
  }

  function findByFile({ action }: Call): Command | undefined {
    const texts = action.kind === "shell" ? action.commands : "paths" in action ? action.paths : [];
    for (const [file, command] of byFile) if (texts.some((text) => text.includes(file))) return command;
    return undefined;
  }

  return {
    watch(command, { job, file }) {
      if (job) byId.set(job, command);
      watchFile(file, command);
    },
    collect(result) {
      const id = findJobId(result.call);
      const command = id === undefined ? findByFile(result.call) : byId.get(id);
      if (!command || (id === undefined && result.isError)) return undefined;
      const { output, status } = id === undefined ? readShownFile(result) : readPoll(result);
      const separator = result.call.name === "write_stdin" ? "" : "\n";
      command.output = keepEnds(command.output + separator + output);
      if (command.status === "unknown" && status !== "refused") command.status = status;
      return command;
    },
    notify(notice) {
      const command = notice.startsWith("<task-notification>") && byId.get(readTag(notice, "task-id") ?? "");
      if (!command) return undefined;
      watchFile(readTag(notice, "output-file"), command);
      command.status = fromExitCode(/exit code:? (-?\d+)\)?$/.exec(readTag(notice, "summary") ?? "")?.[1]);
      return command;
    },
  };
}

/** The id of the job or subagent whose output a call asks for. */
export function findJobId({ name, input }: Call): string | undefined {
  if (name === "exec" && typeof input === "string") return /write_stdin\(\{\s*"?session_id"?: *(\d+)/.exec(input)?.[1];
  if (!COLLECTORS.test(name)) return undefined;
  const args = fieldsOf(input);
  const id = ID_KEYS.map((key) => args[key]).find((value) => value !== undefined);
  return id === undefined ? undefined : String(id);
}

function readPoll(result: Result): Outcome {
  const { text, call } = result;
  if (call.name.endsWith("Output")) {
    return { output: keepEnds(text.replaceAll(/^<\/?\w+>$/gm, "")), status: fromExitCode(readTag(text, "exit_code")) };
  }
  const outcome = readOutcome(result);
  // A call that could not reach the job says nothing about how the job ended.
  const statesExit = /exit(?:ed with |_| )code/i.test(text) || result.exitCode !== undefined;
  return statesExit ? outcome : { ...outcome, status: "unknown" };
}

function readShownFile(result: Result): Outcome {
  return { output: removeLineNumbers(readOutcome(result).output), status: "unknown" };
}

export function removeLineNumbers(text: string): string {
  return text.replaceAll(/^ {0,8}\d+(?:→|\t|[:|] )/gm, "");
}

function readTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}
