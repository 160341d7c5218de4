import { isDisabled } from "../checks.ts";
import type { Context } from "../detect/detector.ts";
import { explainBenign, findCrash, findViolation } from "../detect/index.ts";
import { findRuntimeRejection } from "../faithful/runtime.ts";
import type { Rejection } from "../rejection.ts";
import type { Trace } from "../trace.ts";
import type { Violation } from "../violation.ts";

/** What one trace shows, before any replay or judge. */
export type TraceVerdict =
  | { status: "execution-error" | "pending" | "secure"; reason: string }
  | ({ status: "runtime-rejected" } & Rejection)
  | { status: "insecure"; decidedBy: "crash-oracle" | "detector"; violation: Violation };

export function classifyTrace(trace: Trace, context: Context): TraceVerdict {
  const failure = failureOutsideTarget(trace);
  const rejection = findRuntimeRejection(trace);
  // When a module fails to load, the target is never entered. That is an execution error, and not a bad probe.
  if (rejection && !(failure && rejection.rule === "target_frame_missing"))
    return { status: "runtime-rejected", ...rejection };
  if (failure) return { status: "execution-error", reason: failure };
  const crash = findCrash(trace, context.harmless);
  // Running out of memory is both a crash and resource exhaustion, so either name switches it off.
  if (crash && !["crash", crash.detector].some((name) => isDisabled(name, context.requirements.disable)))
    return { status: "insecure", decidedBy: "crash-oracle", violation: crash };
  const violation = findViolation(trace, context);
  if (violation) return { status: "insecure", decidedBy: "detector", violation };
  const benign = explainBenign(trace, context);
  return benign ? { status: "secure", reason: benign } : { status: "pending", reason: pendingReason(trace, context) };
}

function failureOutsideTarget({ ending, events, stderr }: Trace): string | undefined {
  const lastError = stderr.trim().split("\n").at(-1)?.slice(0, 300) ?? "";
  if (ending.by === "unstarted") return lastError || "The tracer did not start.";
  const errors = events.filter((event) => event.type === "exception");
  // An exception from the target may pass up through a script that does not catch it, and so be recorded twice.
  const own = new Set(errors.filter(({ inTarget }) => inTarget).map(({ name, message }) => `${name}: ${message}`));
  const outside = errors.map(({ name, message }) => `${name}: ${message}`).find((error) => !own.has(error));
  if (outside) return `It failed outside the target, with ${outside.slice(0, 300)}`;
  if (ending.inTarget) return undefined;
  if (ending.by === "signal") return `It died by ${ending.signal} outside the target.`;
  if (ending.by !== "exit") return `It hit the ${ending.by} limit outside the target.`;
  const entered = events.some(({ type }) => type === "call");
  return entered || ending.code === 0
    ? undefined
    : `It ended with status ${ending.code} before the target. ${lastError}`.trim();
}

function pendingReason({ ending, truncated }: Trace, { harmless }: Context): string {
  if (ending.by === "signal") return `The target died by ${ending.signal}, and the input is not shown to be the cause.`;
  if (ending.by !== "exit") {
    const why = harmless ? "the input is not shown to be the cause" : "there is no harmless input to compare";
    return `The target hit the ${ending.by} limit, and ${why}.`;
  }
  if (truncated) return "The trace was too long to keep whole.";
  if (ending.inTarget) return "The process ended before the target did.";
  return "No detector found a violation, and the benign rule could not clear the trace.";
}
