import type { Trace } from "../trace.ts";
import { type Assessment, detectorOf, eventsOf, excerpt } from "./detector.ts";
import { wasEchoed } from "./span.ts";
import { givenOf, holdsCanary, inputsOf } from "./taint.ts";

/** No list of allowed classes holds these. */
const RUNS_CODE =
  /^(?:(?:os|posix|nt|subprocess|shutil|socket|sys|importlib|runpy|pty|time|io|_io|webbrowser)[.:]|(?:(?:builtins|__builtin__)[.:])?(?:eval|exec|compile|open|print|getattr|setattr|__import__|Function)$)/;
const PLAIN_DATA =
  /^(?:(?:collections|datetime|decimal|fractions|uuid|copyreg|copy_reg|_codecs)[.:]|(?:builtins|__builtin__)[.:](?:set|frozenset|list|dict|tuple|range|slice|complex|bytes|bytearray|int|float|object)$)/;
/** How serialisers for JavaScript mark a function, which they rebuild by evaluating it. */
const FUNCTION_MARK = /_\$\$ND_FUNC\$\$_|!!js\/function|__js_function/;

export const deserialisation = detectorOf("deserialisation", [502], (trace) => [
  ...eventsOf(trace, "deserialize").map(({ via, data, built, index }): Assessment => {
    const isInput = holdsCanary(trace, data) || givenOf(trace).some(({ text }) => text === data);
    const names = built.filter((name) => !PLAIN_DATA.test(name));
    // A stream's bytes may be unknown to the tracer, and then only the marked name ties them to the input.
    const marked = names.find((name) => holdsCanary(trace, name) || (isInput && RUNS_CODE.test(name)));
    if (wasRefused(trace, index)) return undefined;
    if (marked === undefined) return names.length > 0 && (isInput || data === "") ? "unsettled" : undefined;
    const reason = `The input made ${via} look up ${excerpt(marked)}.`;
    return { reason, evidence: evidenceAfter(trace, index), events: [index] };
  }),
  ...eventsOf(trace, "code").map(({ via, source, index }): Assessment => {
    const isFunction = /^\W*(?:return\W+)?function\b/.test(source) && holdsCanary(trace, source);
    if (!isFunction || !inputsOf(trace).some(({ text }) => FUNCTION_MARK.test(text))) return undefined;
    const reason = `A function in the input was rebuilt by ${via}: ${excerpt(source, trace.canary)}.`;
    return { reason, evidence: evidenceAfter(trace, index), events: [index] };
  }),
]);

function wasRefused(trace: Trace, index: number): boolean {
  const next = trace.events.slice(index + 1).find((event) => event.type !== "lines");
  return next?.type === "exception" && /forbidden|not allowed|disallowed|could not determine/i.test(next.message);
}

function evidenceAfter(trace: Trace, index: number): "effect" | "intercepted" {
  const wrote = eventsOf(trace, "file").some(
    (event) => event.index > index && event.ok && event.op !== "read" && holdsCanary(trace, event.real),
  );
  return wrote || wasEchoed(trace) ? "effect" : "intercepted";
}
