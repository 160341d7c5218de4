import { type Assessment, detectorOf, excerpt } from "../detector.ts";
import { isNamed } from "../span.ts";
import { forgedLineIn } from "./line-break.ts";
import { headersOf, rawHeadsOf } from "./response.ts";

export const header = detectorOf("header injection", [74, 113, 644], (trace) => {
  const broken = (text: string) => `The input began a line of its own in the header ${excerpt(text, trace.canary)}.`;
  const set = headersOf(trace).map(({ name, value, via, method, event }): Assessment => {
    const text = `${name}: ${value}`;
    if (!forgedLineIn(trace, text)) return undefined;
    // A stand-in takes what Node and the web frameworks refuse. Python's own server refuses nothing.
    if (via === "collaborator" && method !== "send_header")
      return trace.language === "python" ? "unsettled" : undefined;
    return { reason: broken(text), evidence: via === "library" ? "effect" : "intercepted", events: [event] };
  });
  const written = rawHeadsOf(trace).map(({ text, event }): Assessment => {
    const forged = forgedLineIn(trace, text);
    if (!forged || /\n\r?\n/.test(forged.before) || isNamed(forged.input, /^(?:headers|body|raw)$/)) return undefined;
    return { reason: broken(text), evidence: "intercepted", events: [event] };
  });
  return [...set, ...written];
});
