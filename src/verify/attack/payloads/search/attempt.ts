import type { Target } from "../../../target.ts";
import type { Trace } from "../../../trace.ts";
import type { TargetAnalysis } from "../analysis.ts";
import type { OrdinaryInput } from "../ordinary-input.ts";

/** An ordinary input for the target, or for a function that calls it. */
export interface Guess {
  /** The analysis of the function that is called. */
  callee: TargetAnalysis;
  input: OrdinaryInput;
}

/** A guess that was tried, and what came of it. */
export interface Attempt extends Guess {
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

export function readAttempt({ callee, input }: Guess, trace: Trace, target: Target): Attempt {
  const { events } = trace;
  const exception = events.find((event) => event.type === "exception");
  const lines = [...new Set(events.flatMap((event) => (event.type === "lines" ? event.lines : [])))];
  const place = exception?.at?.startsWith(`${target.file}:`) ? Number(exception.at.split(":").at(-1)) : 0;
  return {
    callee,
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
