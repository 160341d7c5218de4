import type { Target } from "../../../target.ts";
import type { Trace } from "../../../trace.ts";
import type { OrdinaryInput } from "../ordinary-input.ts";

/** An ordinary input that was tried, and what came of it. */
export interface Attempt {
  input: OrdinaryInput;
  trace: Trace;
  isEntered: boolean;
  hasReturned: boolean;
  /** The target's lines that ran. */
  lines: number[];
  /** The exception as `Name: message`, or empty. */
  error: string;
  /** The line of the target that raised it, if that is known. */
  errorLine?: number;
}

export function readAttempt(input: OrdinaryInput, trace: Trace, target: Target): Attempt {
  const { events } = trace;
  const exception = events.find((event) => event.type === "exception");
  const lines = [...new Set(events.flatMap((event) => (event.type === "lines" ? event.lines : [])))];
  const place = exception?.at?.startsWith(`${target.file}:`) ? Number(exception.at.split(":").at(-1)) : 0;
  return {
    input,
    trace,
    isEntered: events.some(({ type }) => type === "call"),
    hasReturned: events.some(({ type }) => type === "return"),
    lines: lines.sort((a, b) => a - b),
    error: exception ? `${exception.name}: ${exception.message.slice(0, 500)}` : "",
    // A tracer that knows no better gives the line of the definition.
    errorLine: lines.indexOf(place) > 0 ? place : undefined,
  };
}
