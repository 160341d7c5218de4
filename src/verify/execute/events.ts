import type { TraceEvent } from "../trace.ts";
import { parseEvent } from "./event-schema.ts";

const MAX_EVENTS = 5000;
const MAX_BYTES = 8 * 1024 * 1024;
const MAX_LINE_BYTES = 4 * 1024 * 1024;
/**
 * These say how the run went.
 * They have a budget of their own, so that a flood of other events cannot crowd them out.
 */
const LIFECYCLE_EVENTS = new Set([
  "call",
  "return",
  "route",
  "response",
  "page",
  "exception",
  "unresolved",
  "tamper",
  "lines",
  "done",
]);

export interface EventReader {
  write(chunk: Buffer): void;
  /**
   * An unfinished last line was cut off when the process died, and is dropped.
   * Without the seal, it is still a forgery.
   */
  end(): ReceivedEvents;
}

export interface ReceivedEvents {
  events: TraceEvent[];
  truncated: boolean;
  /** A call of the target had begun and not ended. */
  inTarget: boolean;
}

/**
 * Reads a tracer's events. The traced code can write to the same descriptor, so each genuine line starts with `seal`,
 * a secret that only the tracer is given.
 */
export function eventReader(seal: string): EventReader {
  const received: ReceivedEvents = { events: [], truncated: false, inTarget: false };
  const prefix = `${seal} `;
  const budgets = {
    lifecycle: { events: MAX_EVENTS, bytes: MAX_BYTES },
    sinks: { events: MAX_EVENTS, bytes: MAX_BYTES },
  };
  let [pending, pendingBytes]: [Buffer[], number] = [[], 0];
  let [openCalls, forged] = [0, false];

  const reportForgery = (what: string): void => {
    if (!forged) received.events.push({ type: "tamper", what, inTarget: false });
    forged = true;
  };
  const takeLine = (ended: boolean): void => {
    const [line, bytes] = [Buffer.concat(pending).toString(), pendingBytes];
    [pending, pendingBytes] = [[], 0];
    if (line === "" || (!ended && prefix.startsWith(line.slice(0, prefix.length)))) return;
    if (!line.startsWith(prefix)) reportForgery("a line without the seal was written to the tracer's channel");
    else if (bytes > MAX_LINE_BYTES) received.truncated = true;
    else take(parseEvent(line.slice(prefix.length)), bytes);
  };
  const take = (event: TraceEvent | string, bytes: number): void => {
    if (typeof event === "string") {
      reportForgery(`a malformed event was written to the tracer's channel: ${event}`);
      return;
    }
    if (event.type === "done" && event.dropped) received.truncated = true;
    if (event.type === "call") openCalls++;
    if (event.type === "return" || (event.type === "exception" && event.inTarget))
      openCalls = Math.max(0, openCalls - 1);
    const left = LIFECYCLE_EVENTS.has(event.type) ? budgets.lifecycle : budgets.sinks;
    if (event.type === "tamper" && (left.events === 0 || bytes > left.bytes)) reportForgery(event.what.slice(0, 200));
    else if (left.events === 0 || bytes > left.bytes) received.truncated = true;
    else {
      left.events--;
      left.bytes -= bytes;
      received.events.push(event);
    }
  };
  return {
    write(chunk) {
      for (let start = 0; start < chunk.length; ) {
        const newline = chunk.indexOf(10, start);
        const end = newline < 0 ? chunk.length : newline;
        if (pendingBytes <= MAX_LINE_BYTES) pending.push(chunk.subarray(start, end));
        pendingBytes += end - start;
        if (newline >= 0) takeLine(true);
        start = end + 1;
      }
    },
    end() {
      takeLine(false);
      return { ...received, inTarget: openCalls > 0 };
    },
  };
}
