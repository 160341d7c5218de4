import type { Target } from "../../target.ts";
import type { EventOf, Trace, TraceEvent, Value } from "../../trace.ts";

/** One call of the target. A script may make several, each with its own principal, token or signature. */
export interface Call {
  start: EventOf<"call">;
  end?: EventOf<"return"> & { index: number };
  /** The trace with the events of other calls blanked out, so that indexes stay the same. */
  trace: Trace;
}

const MAX_CALLS = 50;
const BLANK: TraceEvent = { type: "lines", lines: [], inTarget: false };

/**
 * The target's calls, if `bound` is absent or lists the target. None if calls overlap, as their events cannot be told
 * apart.
 */
export function splitCalls(trace: Trace, target?: Target, bound?: string[]): Call[] {
  if (bound && !bound.some((name) => name === target?.name || name === target?.ref)) return [];
  const starts = trace.events.flatMap((start, at) => (start.type === "call" ? [{ start, at }] : []));
  const calls = starts.slice(0, MAX_CALLS).map(({ start, at }, position): Call => {
    const next = starts[position + 1]?.at ?? trace.events.length;
    const events = trace.events.map((event, index) => (at <= index && index < next ? event : BLANK));
    const index = events.findIndex((event) => event.type === "return");
    const end = events[index];
    return { start, end: end?.type === "return" ? { ...end, index } : undefined, trace: { ...trace, events } };
  });
  return calls.slice(0, -1).every((call) => call.end || raised(call.trace)) ? calls : [];
}

export function raised(trace: Trace): boolean {
  return trace.events.some((event) => event.type === "exception" && event.inTarget);
}

/** Whether the call has the parameter that a dotted path such as `request.user.id` starts with. */
export function hasParameterFor({ start }: Call, place: string, target?: Target): boolean {
  const [name = ""] = place.split(".");
  if (name === "self" || name === "this") return start.self !== undefined;
  return start.names.includes(name) || target?.parameters.some((parameter) => parameter.name === name) === true;
}

export function valueAt({ start }: Call, place: string): Value | undefined {
  const [name = "", ...keys] = place.split(".");
  const root = name === "self" || name === "this" ? start.self : start.args[start.names.indexOf(name)];
  return keys.reduce(fieldOf, root);
}

/** Keys match in any case, as headers do. */
export function fieldOf(value: Value | undefined, key: string): Value | undefined {
  if (value === null || typeof value !== "object") return undefined;
  const fields = Object.entries(value);
  return (fields.find(([name]) => name === key) ??
    fields.find(([name]) => name.toLowerCase() === key.toLowerCase()))?.[1];
}

export function textOf(value: Value | undefined): string | undefined {
  const plain = fieldOf(value, "$bytes") ?? value;
  return typeof plain === "string" || typeof plain === "number" ? String(plain) : undefined;
}

/** A name such as `safeNextURL` or `safe_next_url`, as `safe next url`. */
export function splitName(name = ""): string {
  const parted = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return (parted.match(/[a-z]+/g) ?? []).join(" ");
}
