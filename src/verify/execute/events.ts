import type { TraceEvent } from "../trace.ts";
import { parseEvent } from "./event-schema.ts";

const MAX_EVENTS = 5000;
const MAX_BYTES = 8 * 1024 * 1024;
const MAX_LINE_BYTES = 4 * 1024 * 1024;
/** How a run went must not be crowded out by what it did, so these have an allowance of their own. */
const OUTLINE = new Set(["call", "return", "exception", "unresolved", "tamper", "lines", "done"]);

export interface EventReader {
  write(chunk: Buffer): void;
  /** A last line with no end was cut off by the process's death, and is dropped unless it is unsealed. */
  end(): Heard;
}

export interface Heard {
  events: TraceEvent[];
  truncated: boolean;
  /** A call of the target had begun and not ended. */
  inTarget: boolean;
}

/** Reads a tracer's channel, to which the traced code can write too. */
export function eventReader(seal: string): EventReader {
  const heard: Heard = { events: [], truncated: false, inTarget: false };
  const prefix = `${seal} `;
  const room = { outline: { events: MAX_EVENTS, bytes: MAX_BYTES }, sinks: { events: MAX_EVENTS, bytes: MAX_BYTES } };
  let [pending, pendingBytes]: [Buffer[], number] = [[], 0];
  let [openCalls, forged] = [0, false];

  const forgery = (what: string): void => {
    if (!forged) heard.events.push({ type: "tamper", what, inTarget: false });
    forged = true;
  };
  const takeLine = (ended: boolean): void => {
    const [line, bytes] = [Buffer.concat(pending).toString(), pendingBytes];
    [pending, pendingBytes] = [[], 0];
    if (line === "" || (!ended && prefix.startsWith(line.slice(0, prefix.length)))) return;
    if (!line.startsWith(prefix)) forgery("a line without the seal was written to the tracer's channel");
    else if (bytes > MAX_LINE_BYTES) heard.truncated = true;
    else take(parseEvent(line.slice(prefix.length)), bytes);
  };
  const take = (event: TraceEvent | string, bytes: number): void => {
    if (typeof event === "string") {
      forgery(`a malformed event was written to the tracer's channel: ${event}`);
      return;
    }
    if (event.type === "done" && event.dropped) heard.truncated = true;
    if (event.type === "call") openCalls++;
    if (event.type === "return" || (event.type === "exception" && event.inTarget))
      openCalls = Math.max(0, openCalls - 1);
    const left = OUTLINE.has(event.type) ? room.outline : room.sinks;
    if (event.type === "tamper" && (left.events === 0 || bytes > left.bytes)) forgery(event.what.slice(0, 200));
    else if (left.events === 0 || bytes > left.bytes) heard.truncated = true;
    else {
      left.events--;
      left.bytes -= bytes;
      heard.events.push(event);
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
      return { ...heard, inTarget: openCalls > 0 };
    },
  };
}
