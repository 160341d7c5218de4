import type { LogEvent, LoggedCall, LoggedResult } from "./event.ts";
import { isRequest } from "./turns.ts";

/**
 * What a CLI's standard output says of a result in its session file. It is `doubtful` when an honest run could also
 * lack the call there, and `refuted` when it could not.
 */
export type Support = "confirmed" | "doubtful" | "refuted";

/** What a CLI's standard output shows, which the agent cannot rewrite as it can a session file. */
export interface Printed {
  /** Called for each call of the main agent. Gives the test of that call's results. */
  check(call: LoggedCall): (result: LoggedResult) => Support;
  /** For the results of all subagents. It shows only that one was started, and none of its calls. */
  subagents: Support;
  /** How many times the CLI was started. A session file with more requests than that was resumed. */
  runs: number;
  /** Called last. Whether a call may be missing from it, or be in it in a form that was not recognised. */
  isIncomplete(): boolean;
}

const DOUBT =
  "The session file has tool results that the CLI's standard output can neither confirm nor rule out. " +
  "Set record: true on the agent or, for a session that was resumed, give its session file alone.";

/**
 * Passes on the events of session files, without the results that standard output does not confirm. Those earn
 * nothing. Unless standard output rules them all out, they are a gap too, and so accuse no one.
 */
export function* dropUnconfirmed<T>(events: Generator<LogEvent, T>, printed: Printed): Generator<LogEvent, T> {
  const checks = new Map<string, (result: LoggedResult) => Support>();
  const dropped = { doubtful: 0, refuted: 0 };
  let requests = 0;
  let hasSpoken = true;

  function findSupport(result: LoggedResult): Support {
    if (result.actor !== "") return printed.subagents;
    return checks.get(result.id)?.(result) ?? "doubtful";
  }

  let step = events.next();
  for (; !step.done; step = events.next()) {
    const event = step.value;
    if (event.type === "message" && isRequest(event)) {
      if (hasSpoken) requests++;
      hasSpoken = false;
    } else if ("actor" in event && event.actor === "" && !(event.type === "call" && event.implicit)) hasSpoken = true;
    // Neither CLI prints what it attaches to a prompt.
    if (event.type === "call" && event.actor === "")
      checks.set(event.id, event.implicit ? () => "confirmed" : printed.check(event));
    const support = event.type === "result" ? findSupport(event) : "confirmed";
    if (support === "confirmed") yield event;
    else dropped[support]++;
  }

  const count = dropped.doubtful + dropped.refuted;
  if (count === 0) return step.value;
  const text = `tool results in the session files that earn nothing, as the CLI's standard output has no call for them: ${count}`;
  yield { type: "note", text };
  if (dropped.doubtful > 0 || requests > printed.runs || printed.isIncomplete()) yield { type: "gap", reason: DOUBT };
  return step.value;
}
