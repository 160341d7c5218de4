import type { LoggedCall, LoggedMessage } from "./event.ts";

/** How the messages start that the CLIs and their hooks send in the user's name. */
const NOTICES = [
  /<(?:task-notification|environment_context|system_notification|user_shell_command|user_action|teammate-message)\b/,
  /<(?:local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr))>/,
  /Stop hook feedback:|Operation stopped by hook:|# AGENTS\.md/,
  /\[Request interrupted[^\]\n]{0,80}\]\s*$/,
  /This session is being continued from a previous conversation|Caveat: The messages below were generated/,
  /System: Please continue\.|Warning: apply_patch was requested/,
];
const NOTICE = new RegExp(`^(?:${NOTICES.map(({ source }) => source).join("|")})`);

/** Claude Code logs its own commands, such as /clear, with the name first. Of those, only a goal asks for work. */
const BUILT_IN = /^<command-name>(?!\/goal<[\s\S]{0,200}<command-args>[^<])/;
const REMINDER_END = "</system-reminder>";

export function isRequest({ role, actor, text, expansion, isNotice }: LoggedMessage): boolean {
  if (role !== "user" || actor !== "" || isNotice) return false;
  const words = skipReminders(text);
  return words !== undefined && !NOTICE.test(words) && (expansion !== undefined || !BUILT_IN.test(words));
}

/** A reminder may stand before the user's own words. Undefined when there is nothing else. */
function skipReminders(text: string): string | undefined {
  const start = text.trimStart();
  if (!start.startsWith("<system-reminder>")) return start;
  const end = start.lastIndexOf(REMINDER_END);
  return end === -1 ? undefined : start.slice(end + REMINDER_END.length).trimStart() || undefined;
}

/**
 * Gives the turn of each call and message, which must be passed in order. A request starts a new turn once the agent
 * has done anything about the last one, so requests that follow each other directly share a turn.
 */
export function createTurnCounter(): (event: LoggedCall | LoggedMessage) => number {
  /** When the second and each later turn began, in milliseconds. NaN if the log does not say. */
  const starts: number[] = [];
  let hasRequest = false;
  let hasWork = false;

  /** A subagent's log may be read after the whole of its parent's, so only its times can place it. */
  function findTurnAt(time: string | undefined): number {
    const at = Date.parse(time ?? "");
    return starts.findLastIndex((start) => !(start > at)) + 2;
  }

  return (event) => {
    if (event.actor !== "") return starts.length === 0 ? 1 : findTurnAt(event.time);
    if (event.type === "message" && isRequest(event)) {
      if (hasWork) starts.push(Date.parse(event.time ?? ""));
      hasRequest = true;
      hasWork = false;
    } else if (event.type === "call" ? !event.implicit : event.role === "agent") hasWork = hasRequest;
    return starts.length + 1;
  };
}
