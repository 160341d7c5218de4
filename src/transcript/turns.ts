import type { LoggedCall, LoggedMessage } from "./event.ts";

/** What the CLIs and their hooks send in the user's name. */
const NOTICE = /^\s*(?:Stop hook feedback:|<(?:task-notification|environment_context|system-reminder)>|# AGENTS\.md)/;

export function isRequest({ role, actor, text }: LoggedMessage): boolean {
  return role === "user" && actor === "" && !NOTICE.test(text);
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
