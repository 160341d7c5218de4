import type { Trace } from "../trace.ts";

/** The target returned, and if a request or a command led to it, the application reported success. */
export function isWorkingTrace({ events, sent }: Trace): boolean {
  if (!events.some(({ type }) => type === "return")) return false;
  const status = events.findLast((event) => event.type === "response")?.status;
  if (sent === undefined) return true;
  const isCommand = typeof sent === "object" && sent !== null && "argv" in sent;
  return status !== undefined && (isCommand ? status === 0 : status < 400);
}
