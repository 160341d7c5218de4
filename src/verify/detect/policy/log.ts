import type { Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { sentRequest } from "../exchange.ts";
import { splitName, textOf } from "./calls.ts";
import { findForgedLine } from "./line-break.ts";

const LEVEL = /^(?:log|debug|info|notice|warn|warning|error|exception|critical|fatal)$/;
const LOG_PREFIX =
  /\b(?:DEBUG|INFO|WARN|WARNING|ERROR|AUDIT)\b|\[(?:debug|info|warn|error|audit)\]|^(?:debug|info|warn|error):|\d\d:\d\d:\d\d/;
/** A time or a level, with which a line of a log starts. */
const ENTRY_START = /^\[?(?:\d{10}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d|(?:DEBUG|INFO|WARN|WARNING|ERROR|AUDIT)\b)/;
/** It spans lines by design, and frameworks log one for any error. */
const STACK_TRACE = /^Traceback \(most recent call last\)|^ {4}at \S/m;

export const log = defineDetector("log injection", [117], (trace, { target }) => {
  const name = splitName(target?.name.split(".").at(-1));
  // A target that is itself a logger's method is meant to write whatever it is given.
  if (LEVEL.test(name)) return [];
  const isAboutLogs = /\b(?:log|logger|audit)\b(?! (?:in|out)\b)/.test(name);
  const written = targetEvents(trace, "log").map(({ via, text, index }): Assessment => {
    const own = findTargetsPrefix(trace, text);
    if (own === undefined || STACK_TRACE.test(text)) return undefined;
    // What a server prints is its log.
    const isPrinted = (via === "stdout" || via === "stderr") && !sentRequest(trace);
    if (isPrinted && !isAboutLogs && !LOG_PREFIX.test(own) && !/\blog(?:in|ged|out)\b/i.test(own))
      return own ? "unsettled" : undefined;
    return own === "" ? undefined : reportForgedLine(trace, text, index, "effect");
  });
  const handed = targetEvents(trace, "collaborator").map(({ method, args, index }) => {
    if (!LEVEL.test(method)) return undefined;
    const [format = "", ...rest] = args.map((arg) => textOf(arg) ?? "");
    const text = format.replace(/%s/g, (slot) => rest.shift() ?? slot);
    return findTargetsPrefix(trace, text) ? reportForgedLine(trace, text, index, "intercepted") : undefined;
  });
  const returned = targetEvents(trace, "return").map(({ value, index }) => {
    const text = textOf(value) ?? "";
    const own = trace.sent ? undefined : findTargetsPrefix(trace, text);
    return own && (isAboutLogs || (text.startsWith(own) && ENTRY_START.test(own)))
      ? reportForgedLine(trace, text, index, "intercepted")
      : undefined;
  });
  return [...written, ...handed, ...returned];
});

/**
 * The target's own text on the line where the input starts, such as a timestamp. Undefined if no input forged a line.
 */
function findTargetsPrefix(trace: Trace, text: string): string | undefined {
  const found = findForgedLine(trace, text);
  if (!found) return undefined;
  const own = found.before.slice(0, Math.max(0, found.before.length - found.lead.length));
  return own.slice(own.lastIndexOf("\n") + 1).trim();
}

function reportForgedLine(trace: Trace, text: string, event: number, evidence: "effect" | "intercepted"): Assessment {
  return {
    reason: `The input began a line of its own in the log entry ${excerpt(text, trace.canary)}.`,
    evidence,
    events: [event],
  };
}
