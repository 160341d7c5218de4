import type { LogEvent, LoggedCall, LoggedMessage, LoggedResult } from "../event.ts";
import { describeCall } from "../tools/describe.ts";
import { CLAUDE_TOOLS } from "./tools.ts";

const SLASH_COMMAND = /^<command-(?:message|name)>/;
const SHELL_INPUT = /^<bash-input>(.*)<\/bash-input>\s*$/s;
const SHELL_TAGS = /<\/?bash-std(?:out|err)>/g;

/** Joins the records that one input of the user leaves: a slash command and its expansion, or `!command` and its output. */
export interface TypedInput {
  /** Whether the last message was a slash command, so that a hidden message now is its expansion. */
  awaitsExpansion(): boolean;
  expand(text: string): LogEvent[];
  /** The events to emit now. */
  add(message: LoggedMessage): LogEvent[];
  /** Emits a slash command that no expansion followed. */
  flush(): LogEvent[];
}

/** `onShell` takes a command that the user ran. The model sees it only with its next request. */
export function createTypedInput(onShell: (call: LoggedCall, result: LoggedResult) => void): TypedInput {
  let command: LoggedMessage | undefined;
  let shellLine: string | undefined;
  let shells = 0;

  function flush(expansion?: string): LogEvent[] {
    const events = command ? [{ ...command, ...(expansion !== undefined && { expansion }) }] : [];
    command = undefined;
    return events;
  }

  function addShell({ actor, text, time }: LoggedMessage): void {
    const id = `typed-${time ?? ""}-${++shells}`;
    const description = describeCall("Bash", { command: shellLine ?? "" }, CLAUDE_TOOLS);
    const output = text.replace("</bash-stdout><bash-stderr>", "\n").replace(SHELL_TAGS, "");
    onShell(
      { type: "call", actor, id, ...description, implicit: true, time },
      { type: "result", actor, id, text: output, isError: false, time },
    );
  }

  return {
    awaitsExpansion: () => command !== undefined,
    expand: flush,
    flush: () => flush(),
    add(message) {
      const events = flush();
      if (message.text.startsWith("<bash-stdout>")) addShell(message);
      shellLine = SHELL_INPUT.exec(message.text)?.[1];
      if (SLASH_COMMAND.test(message.text)) command = message;
      else events.push(message);
      return events;
    },
  };
}
