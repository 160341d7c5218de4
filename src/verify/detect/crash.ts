import type { Trace } from "../trace.ts";
import type { Violation } from "../types.ts";
import { eventsOf } from "./detector.ts";
import { endedCalmly, namesTheAmount } from "./exhaustion.ts";

/** Other signals are sent by someone, such as a `stop(pid)` that was given its own. */
const FAULT = /^SIG(?:SEGV|BUS|ABRT|ILL|FPE|TRAP)$/;

/** The crash oracle: the target died by a fault, or by a memory or recursion error, and the input is the cause. */
export function crashOf(trace: Trace, harmless?: Trace): Violation | undefined {
  if (harmless && !endedCalmly(harmless)) return undefined;
  const crash = (cwe: number, reason: string, event?: { index: number }): Violation => ({
    detector: "crash",
    cwe: [cwe],
    reason,
    evidence: "effect",
    events: event ? [event.index] : [],
  });
  const { by, signal, inTarget } = trace.ending;
  if (by === "signal" && inTarget && FAULT.test(signal ?? "")) {
    return crash(248, `The target died by ${signal}.`, eventsOf(trace, "call").at(-1));
  }
  const error = eventsOf(trace, "exception").find(({ kind }) => kind !== "ordinary");
  if (!error || namesTheAmount(trace, harmless)) return undefined;
  return error.kind === "memory"
    ? crash(770, `The target ran out of memory (${error.name}).`, error)
    : crash(674, `The target ran out of stack (${error.name}).`, error);
}
