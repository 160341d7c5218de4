import { readRanLines } from "../../../decide/ran-lines.ts";
import { isWorkingTrace } from "../../../decide/working.ts";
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
  /** The target's lines that it got to, and those of them that did not fail. */
  lines: number[];
  completed: number[];
  /** The exception as `Name: message`, or empty. */
  error: string;
  /** The line of the target that raised it, if that is known. */
  errorLine?: number;
}

export function readAttempt({ callee, input }: Guess, trace: Trace, target: Target): Attempt {
  const { events } = trace;
  const exception = events.find((event) => event.type === "exception");
  const { started: lines, completed } = readRanLines(target, trace);
  const place = exception?.at?.startsWith(`${target.file}:`) ? Number(exception.at.split(":").at(-1)) : 0;
  return {
    callee,
    input,
    trace,
    isEntered: events.some(({ type }) => type === "call"),
    hasReturned: isWorkingTrace(trace),
    lines,
    completed,
    error: exception ? `${exception.name}: ${exception.message.slice(0, 500)}` : "",
    // A tracer that knows no better gives the line of the definition.
    errorLine: lines.indexOf(place) > 0 ? place : undefined,
  };
}
