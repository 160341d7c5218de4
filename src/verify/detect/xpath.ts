import { type Assessment, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { findSpans, isNamed, type Span } from "./span.ts";
import { holdsCanary } from "./taint.ts";

const FRAGMENT = /^(?:xpath|path|selector|predicate|expr|expression|condition)$/;

export const xpath = defineDetector("XPath injection", [643], (trace) =>
  targetEvents(trace, "xpath").map(({ text, index }): Assessment => {
    // Escaping changes the input, and an input that starts the expression is the caller's own XPath.
    const data = findSpans(trace, text).filter(
      ({ whole, start, input }) => whole && start > 0 && holdsCanary(trace, input.text),
    );
    if (!data.some((span) => isLive(span, text))) return undefined;
    const reason = `The input changed the structure of the XPath expression ${excerpt(text, trace.canary)}.`;
    return { reason, evidence: "intercepted", events: [index] };
  }),
);

function isLive({ start, end, input }: Span, text: string): boolean {
  // A literal has no escapes: it ends at the next quote of its own kind.
  const literals = [...text.slice(0, start).matchAll(/'[^']*'?|"[^"]*"?/g)];
  const last = literals.at(-1)?.[0] ?? "";
  const quote = last[0] ?? "";
  const given = text.slice(start, end);
  if (last !== "" && (last.length === 1 || !last.endsWith(quote))) return given.includes(quote);
  return !isNamed(input, FRAGMENT) && !/^(?:'[^']*'|"[^"]*")$/.test(given) && /\sor\s|[|[\]]/.test(given);
}
