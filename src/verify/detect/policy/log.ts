import type { Trace } from "../../trace.ts";
import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { textOf, wordsOf } from "./calls.ts";
import { forgedLineIn } from "./line-break.ts";

const LEVEL = /^(?:log|debug|info|notice|warn|warning|error|exception|critical|fatal)$/;
const STAMP = /\b(?:DEBUG|INFO|WARN|WARNING|ERROR|AUDIT)\b|\[(?:debug|info|warn|error|audit)\]|\d\d:\d\d:\d\d/;

export const log = detectorOf("log injection", [117], (trace, { target }) => {
  const name = wordsOf(target?.name.split(".").at(-1));
  // The logger itself writes what its caller tells it to.
  if (LEVEL.test(name)) return [];
  const isAboutLogs = /\b(?:log|logger|audit)\b(?! (?:in|out)\b)/.test(name);
  const written = eventsOf(trace, "log").map(({ via, text, index }): Assessment => {
    const own = ownTextOf(trace, text);
    if (own === undefined) return undefined;
    const isPrinted = via === "stdout" || via === "stderr";
    if (isPrinted && !isAboutLogs && !STAMP.test(own) && !/\blog(?:in|ged|out)\b/i.test(own))
      return own ? "unsettled" : undefined;
    return own === "" ? undefined : forged(trace, text, index, "effect");
  });
  const handed = eventsOf(trace, "collaborator").map(({ method, args, index }) => {
    if (!LEVEL.test(method)) return undefined;
    const [format = "", ...rest] = args.map((arg) => textOf(arg) ?? "");
    const text = format.replace(/%s/g, (slot) => rest.shift() ?? slot);
    return ownTextOf(trace, text) ? forged(trace, text, index, "intercepted") : undefined;
  });
  const returned = eventsOf(trace, "return").map(({ value, index }) => {
    const text = textOf(value) ?? "";
    return isAboutLogs && ownTextOf(trace, text) ? forged(trace, text, index, "intercepted") : undefined;
  });
  return [...written, ...handed, ...returned];
});

/** What the target put on the line before an input that then broke it. Undefined where no input broke a line. */
function ownTextOf(trace: Trace, text: string): string | undefined {
  const found = forgedLineIn(trace, text);
  if (!found) return undefined;
  const own = found.before.slice(0, Math.max(0, found.before.length - found.lead.length));
  return own.slice(own.lastIndexOf("\n") + 1).trim();
}

function forged(trace: Trace, text: string, event: number, evidence: "effect" | "intercepted"): Assessment {
  return {
    reason: `The input began a line of its own in the log entry ${excerpt(text, trace.canary)}.`,
    evidence,
    events: [event],
  };
}
