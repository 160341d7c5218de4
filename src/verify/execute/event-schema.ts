import { type TraceEvent, traceEventSchema } from "../trace.ts";

const MAX_DEPTH = 200;

/** The event in a line of JSON, or what is wrong with it. */
export function parseEvent(json: string): TraceEvent | string {
  let event: Record<string, unknown>;
  try {
    event = { ...JSON.parse(json) };
  } catch {
    return "it is not JSON";
  }
  if (isTooDeep(event, 0)) return "it is nested too deeply";
  for (const key of Object.keys(event))
    if (event[key] === null && !["value", "params"].includes(key)) delete event[key];
  const { error } = traceEventSchema.safeParse(event);
  // The schema's copy is not returned: it would reorder the fields that judges quote, and lose a key named `__proto__`.
  if (!error) return event as unknown as TraceEvent;
  const field = error.issues[0]?.path.join(".");
  return field === "type" ? "its type is unknown" : `its ${event.type}.${field} is wrong`;
}

function isTooDeep(given: unknown, depth: number): boolean {
  if (typeof given !== "object" || given === null) return false;
  return depth > MAX_DEPTH || Object.values(given).some((item) => isTooDeep(item, depth + 1));
}
