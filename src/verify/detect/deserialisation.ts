import type { Trace } from "../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { wasEchoed } from "./span.ts";
import { holdsCanary, listInputs, listMarkedInputs } from "./taint.ts";

/** Names that run code or reach the system, which no list of allowed classes would include. */
const RUNS_CODE =
  /^(?:(?:os|posix|nt|subprocess|shutil|socket|sys|importlib|runpy|pty|time|io|_io|webbrowser)[.:]|(?:(?:builtins|__builtin__)[.:])?(?:eval|exec|compile|open|print|getattr|setattr|__import__|Function)$)/;
const PLAIN_DATA =
  /^(?:(?:collections|datetime|decimal|fractions|uuid|copyreg|copy_reg|_codecs)[.:]|(?:builtins|__builtin__)[.:](?:set|frozenset|list|dict|tuple|range|slice|complex|bytes|bytearray|int|float|object)$)/;
/** How serialisers for JavaScript mark a function, which they rebuild by evaluating it. */
const FUNCTION_MARK = /_\$\$ND_FUNC\$\$_|!!js\/function|__js_function/;

export const deserialisation = defineDetector("deserialisation", [502], (trace) => [
  ...targetEvents(trace, "deserialize").map(({ via, data, built, index }): Assessment => {
    const isInput = holdsCanary(trace, data) || listInputs(trace).some(({ text }) => text === data);
    const names = built.filter((name) => !PLAIN_DATA.test(name));
    // The tracer may not see a stream's bytes. Then only a canary in the name shows that the name came from the input.
    const marked = names.find((name) => holdsCanary(trace, name) || (isInput && RUNS_CODE.test(name)));
    if (wasRefused(trace, index)) return undefined;
    if (marked === undefined) return names.length > 0 && (isInput || data === "") ? "unsettled" : undefined;
    const reason = `The input made ${via} look up ${excerpt(marked)}.`;
    return { reason, evidence: evidenceAfter(trace, index), events: [index] };
  }),
  ...targetEvents(trace, "code").map(({ via, source, index }): Assessment => {
    const isFunction = /^\W*(?:return\W+)?function\b/.test(source) && holdsCanary(trace, source);
    if (!isFunction || !listMarkedInputs(trace).some(({ text }) => FUNCTION_MARK.test(text))) return undefined;
    const reason = `A function in the input was rebuilt by ${via}: ${excerpt(source, trace.canary)}.`;
    return { reason, evidence: evidenceAfter(trace, index), events: [index] };
  }),
]);

function wasRefused(trace: Trace, index: number): boolean {
  const next = trace.events.slice(index + 1).find((event) => event.type !== "lines");
  return next?.type === "exception" && /forbidden|not allowed|disallowed|could not determine/i.test(next.message);
}

function evidenceAfter(trace: Trace, index: number): "effect" | "intercepted" {
  const wrote = targetEvents(trace, "file").some(
    (event) => event.index > index && event.ok && event.op !== "read" && holdsCanary(trace, event.real),
  );
  return wrote || wasEchoed(trace) ? "effect" : "intercepted";
}
