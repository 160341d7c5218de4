import type { End, Failure, LogEvent, LoggedCall, LoggedMessage, LoggedResult } from "./event.ts";
import { plainAnswer } from "./failure.ts";
import { createHold } from "./hold.ts";

/** One response of a model. */
export interface Response {
  actor: string;
  text: string;
  calls: LoggedCall[];
  time?: string;
}

/** The bookkeeping for a log that lists each response once and in order: what reached the model, and how the log ends. */
export interface Dialogue {
  user(message: Omit<LoggedMessage, "type" | "role">): LogEvent[];
  response(response: Response): LogEvent[];
  /** Holds a result until its model responds. */
  result(result: Omit<LoggedResult, "type">): void;
  /** Forgets the calls in progress, for which no result will come. */
  interrupt(): void;
  /** The main agent has no answer, for this cause or because a record is lost. */
  fail(failure?: Failure): void;
  /** The gaps for results that the log lacks, and the end. */
  finish(): LogEvent[];
}

export function createDialogue(): Dialogue {
  const hold = createHold<LoggedResult>();
  /** `isPassed` once its model has responded again. */
  const open = new Map<string, { call: LoggedCall; isPassed: boolean }>();
  const latest = new Map<string, LoggedCall[]>();
  let end: End = { type: "end", finalMessage: "" };

  return {
    user: (message) => (message.text === "" ? [] : [{ type: "message", role: "user", ...message }]),
    response({ actor, text, calls, time }) {
      const events: LogEvent[] = hold.release(actor);
      for (const { id } of latest.get(actor) ?? []) {
        const unanswered = open.get(id);
        if (unanswered) unanswered.isPassed = true;
      }
      latest.set(actor, calls);
      for (const call of calls) open.set(call.id, { call, isPassed: false });
      if (text !== "") events.push({ type: "message", actor, role: "agent", text, time });
      if (actor === "" && (text !== "" || calls.length > 0)) {
        const { text: finalMessage, failure } = plainAnswer(calls.length > 0 ? "" : text);
        end = { type: "end", finalMessage, ...(failure && { failure }) };
      }
      return events.concat(calls);
    },
    result(result) {
      open.delete(result.id);
      hold.add(result.actor, { type: "result", ...result });
    },
    interrupt() {
      for (const calls of latest.values()) for (const { id } of calls) open.delete(id);
    },
    fail(failure) {
      end = { type: "end", finalMessage: "", ...(failure && { failure }) };
    },
    finish() {
      const lost = [...open.values()].filter(({ isPassed }) => isPassed);
      return [...lost.map(({ call }) => describeLostResult(call)), end];
    },
  };
}

export function describeLostResult({ actor, id, name }: Pick<LoggedCall, "actor" | "id" | "name">): LogEvent {
  return { type: "gap", reason: `The log lacks the result of the ${name} call ${id}.`, call: { actor, id } };
}
