import type { TestContext } from "vitest";
import type { ProbeData } from "../../../../src/verify/probe.ts";
import type { EventOf, Trace, TraceEvent } from "../../../../src/verify/trace.ts";
import { traceOf } from "../../../support/probe.ts";

export function called(context: TestContext, source: string, data: Partial<ProbeData> = {}, name = "f") {
  return traceOf(context, { "app.py": source }, { target: `app.py::${name}`, ...data });
}

export function scripted(context: TestContext, source: string, script: string, name = "f") {
  return traceOf(context, { "app.py": source }, { target: `app.py::${name}`, script });
}

export function eventsOf<T extends TraceEvent["type"]>(trace: Trace, type: T): EventOf<T>[] {
  return trace.events.filter((event): event is EventOf<T> => event.type === type);
}

/** What the target returned. A run that went another way shows why. */
export function returned(trace: Trace): unknown {
  const event = eventsOf(trace, "return").at(-1);
  if (!event) throw new Error(`Nothing returned: ${JSON.stringify(trace.events)}\n${trace.stderr}`);
  return event.value;
}
