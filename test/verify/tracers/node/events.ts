import type { EventOf, Trace, TraceEvent } from "../../../../src/verify/trace.ts";

export function eventsOf<T extends TraceEvent["type"]>(trace: Trace, type: T): EventOf<T>[] {
  return trace.events.filter((event): event is EventOf<T> => event.type === type);
}

/** What the one call returned, or else the whole trace, so that a failure explains itself. */
export function returned(trace: Trace): unknown {
  const [event] = eventsOf(trace, "return");
  return event ? event.value : JSON.stringify([trace.events, trace.stderr]);
}
