import type { Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { findResponse, sentRequest } from "../exchange.ts";
import { isNamed } from "../span.ts";
import { findForgedLine } from "./line-break.ts";
import { findHeaders, findRawHeads, type Header } from "./response.ts";

export const header = defineDetector("header injection", [74, 113, 644], (trace) => {
  const broken = (text: string) => `The input began a line of its own in the header ${excerpt(text, trace.canary)}.`;
  const set = [...findHeaders(trace), ...findOutgoingHeaders(trace)].map(
    ({ name, value, via, method, event }): Assessment => {
      const text = `${name}: ${value}`;
      if (!findForgedLine(trace, text)) return undefined;
      // A mock accepts line breaks that Node and the web frameworks reject. Python's own server (`send_header`) accepts
      // them too.
      if (via === "collaborator" && method !== "send_header")
        return trace.language === "python" ? "unsettled" : undefined;
      return { reason: broken(text), evidence: via === "library" ? "effect" : "intercepted", events: [event] };
    },
  );
  const written = findRawHeads(trace).map(({ text, event }): Assessment => {
    const forged = findForgedLine(trace, text);
    if (!forged || /\n\r?\n/.test(forged.before) || isNamed(forged.input, /^(?:headers|body|raw)$/)) return undefined;
    // A serialiser that is handed the head's parts writes what its caller names.
    if (!trace.sent && /^(?:headers|status)$/.test(forged.input.name)) return undefined;
    return { reason: broken(text), evidence: "intercepted", events: [event] };
  });
  return [...set, ...written];
});

/** The headers that an application set while it served a request, such as those of a mail. None if the request failed. */
function findOutgoingHeaders(trace: Trace): Header[] {
  const response = findResponse(trace);
  if (!sentRequest(trace) || !response || response.status >= 400) return [];
  const inResponse = new Set(response.headers.map(([name]) => name.toLowerCase()));
  return targetEvents(trace, "header")
    .filter(({ name }) => !inResponse.has(name.toLowerCase()))
    .map(({ name, value, index }) => ({ name, value, via: "library", event: index }));
}
