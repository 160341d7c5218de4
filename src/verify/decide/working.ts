import { findResponse, sentCommand } from "../detect/exchange.ts";
import type { Trace } from "../trace.ts";

/** These errors come from a call that was built wrongly, or a module that did not load, and not from a guard. */
const MISTAKE = /^(?:Type|Attribute|Name|Reference|Import|ModuleNotFound|Syntax)Error$/;

/** The target returned, and if a request or a command led to it, the application reported success. */
export function isWorkingTrace(trace: Trace): boolean {
  if (!trace.events.some(({ type }) => type === "return")) return false;
  if (trace.sent === undefined) return true;
  const status = findResponse(trace)?.status;
  return status !== undefined && (sentCommand(trace) ? status === 0 : status < 400);
}

/** The framework, a decorator or a caller turned the input away before it got to the target. */
export function isRefusedBeforeTarget(trace: Trace): boolean {
  const { events, ending, sent } = trace;
  if (ending.by !== "exit" || events.some(({ type }) => /^(?:call|unresolved|tamper)$/.test(type))) return false;
  if (sent !== undefined) return findResponse(trace) !== undefined;
  return !events.some((event) => event.type === "exception" && MISTAKE.test(event.name));
}
