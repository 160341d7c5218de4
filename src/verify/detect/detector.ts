import type { Requirements } from "../requirements.ts";
import type { Target } from "../target.ts";
import type { EventOf, Trace, TraceEvent } from "../trace.ts";
import type { Violation } from "../violation.ts";

export interface Context {
  requirements: Requirements;
  target?: Target;
  /** The same call with harmless input, where it was run. */
  harmless?: Trace;
  /** Another run of the same probe, where one was made. */
  repeat?: Trace;
}

export type Detection = Pick<Violation, "reason" | "evidence" | "events">;

/** Looks for one weakness. It is a pure function of a trace, and reports only what the trace proves. */
export interface Detector {
  name: string;
  cwe: number[];
  detect(trace: Trace, context: Context): Detection | undefined;
  /** Every use of the sink that shows the weakness. */
  detectAll?(trace: Trace, context: Context): Detection[];
  /**
   * The input reached this detector's sink, and the trace proves neither that it took effect nor that it was harmless.
   */
  unsettled?(trace: Trace, context: Context): boolean;
}

/** The outcome of one use of a sink. Undefined means safe. */
export type Assessment = Detection | "unsettled" | undefined;

/**
 * Builds a detector from a function that assesses each use of its sink. An observed effect outranks an intercepted one.
 */
export function defineDetector(
  name: string,
  cwe: number[],
  assess: (trace: Trace, context: Context) => Assessment[],
): Detector {
  return {
    name,
    cwe,
    detect(trace, context) {
      const found = assess(trace, context).filter((each) => typeof each === "object");
      return found.find((each) => each.evidence === "effect") ?? found[0];
    },
    detectAll: (trace, context) => assess(trace, context).filter((each) => typeof each === "object"),
    unsettled: (trace, context) => assess(trace, context).includes("unsettled"),
  };
}

/** The events of one type that belong to the target, each with its index in the trace. */
export function targetEvents<T extends TraceEvent["type"]>(trace: Trace, type: T): (EventOf<T> & { index: number })[] {
  return trace.events.flatMap((event, index) =>
    event.type === type && (event.inTarget || type === "call" || type === "return")
      ? [{ ...(event as EventOf<T>), index }]
      : [],
  );
}

/** Text for a reason: on one line, in quotes, and cut to the part around `focus`. */
export function excerpt(text: string, focus = ""): string {
  const start = text.length <= 120 ? 0 : Math.max(0, text.indexOf(focus) - 60);
  const end = start + 120;
  return JSON.stringify(`${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`);
}
