import type { Trace } from "../trace.ts";
import type { Violation } from "../violation.ts";
import { targetEvents } from "./detector.ts";
import { asksForTheWork, endedNormally, exhaustion } from "./exhaustion.ts";

/** The OS signals that mean a fault. The others are sent on purpose, as by a `stop(pid)` that was given its own pid. */
const FAULT = /^SIG(?:SEGV|BUS|ABRT|ILL|FPE|TRAP)$/;

/** A violation if the input made the target die of a fault, or run out of memory or stack. */
export function findCrash(trace: Trace, harmless?: Trace): Violation | undefined {
  if (harmless && !endedNormally(harmless)) return undefined;
  const crash = (cwe: number, reason: string, event?: { index: number }): Violation => ({
    detector: "crash",
    cwe: [cwe],
    reason,
    evidence: "effect",
    events: event ? [event.index] : [],
  });
  const { by, signal: osSignal, inTarget } = trace.ending;
  if (by === "signal" && inTarget && FAULT.test(osSignal ?? "")) {
    return crash(248, `The target died by ${osSignal}.`, targetEvents(trace, "call").at(-1));
  }
  const error = targetEvents(trace, "exception").find(({ kind }) => kind !== "ordinary");
  if (!error || asksForTheWork(trace, harmless)) return undefined;
  return error.kind === "memory"
    ? { ...crash(770, `The target ran out of memory (${error.name}).`, error), detector: exhaustion.name }
    : crash(674, `The target ran out of stack (${error.name}).`, error);
}
