import type { Trace } from "../trace.ts";
import { type Assessment, detectorOf, eventsOf, excerpt } from "./detector.ts";
import { isNamed } from "./span.ts";
import { givenOf, holdsCanary, type Input, outputsOf } from "./taint.ts";

const TEMPLATE = /^(?:templates?|tpl|tmpl|fmt|format|source|src|code|script)$/;
const TAG = /\{\{[=-]?([^{}]{1,200})\}\}|<%[=-]?([^%]{1,200})%>|[$#*!]?\{=?([^{}]{1,200})\}|@\(([^()]{1,200})\)/g;
const MAX_TAGS = 50;

/** How Python and JavaScript print what these attributes hold. */
const INTERNALS: [RegExp, RegExp][] = [
  [/__globals__$/, /__name__(?:'|&#39;|&#x27;): /],
  [/__class__$|__mro__|__bases?__|__subclasses__/, /(?:<|&lt;)class (?:'|&#39;|&#x27;)[\w.]+/],
  [/__init__$/, /(?:<|&lt;)(?:bound method|method-wrapper|function|slot wrapper) /],
  [/\.constructor$/, /function \w+\(\) \{ \[native code\]/],
];

export const template = detectorOf("template injection", [77], (trace) =>
  givenOf(trace).flatMap((input) =>
    [...input.text.matchAll(TAG)].slice(0, MAX_TAGS).map((tag) => assess(trace, input, tag)),
  ),
);

function assess(trace: Trace, input: Input, tag: RegExpExecArray): Assessment {
  const expression = (tag.slice(1).find((group) => group !== undefined) ?? "").trim();
  // A caller that hands over a template asks for its expressions, though not for the module's variables.
  if (isNamed(input, TEMPLATE) && !expression.includes("__globals__")) return undefined;
  if (input.from !== "argument" && !holdsCanary(trace, input.text)) return undefined;
  const before = /\w{1,40}\W{0,3}$/.exec(input.text.slice(Math.max(0, tag.index - 43), tag.index))?.[0] ?? "";
  const after = /^\W{0,3}\w{1,40}/.exec(input.text.slice(tag.index + tag[0].length))?.[0] ?? "";
  const value = worth(expression);
  const printed = INTERNALS.find(([attribute]) => attribute.test(expression))?.[1];
  const shows = (text: string) => {
    // With nothing of the input beside it, a class may be there because the target reports a type.
    if (value === undefined && before === "" && !expression.endsWith("__globals__")) return false;
    if (value === undefined) {
      const inPlace = ["<", "&lt;", "{", "(", "[", "function "].some((opener) => text.includes(before + opener));
      return printed?.test(text) === true && inPlace && !text.includes(expression);
    }
    // A short number counts only where it stands in the tag's place.
    if (before.length >= 3 && text.includes(before + value)) return true;
    if (after.length >= 3 && text.includes(value + after)) return true;
    const stands = /^\w+$/.test(value) && text.split(/[^\w.]+|\.(?!\d)/).includes(value);
    return stands && value.length >= 4 && !text.includes(expression);
  };
  const output = value !== undefined || printed ? outputsOf(trace).find(({ text }) => shows(text)) : undefined;
  if (output && !givenOf(trace).some(({ text }) => shows(text)) && !mayBeStripped(trace, expression, value)) {
    const reason = `The input's ${excerpt(tag[0])} was evaluated: the output holds ${excerpt(output.text, value)}.`;
    return { reason, evidence: "effect", events: [output.event] };
  }
  const compiled = eventsOf(trace, "code").some(
    ({ via, source }) => /templ|jinja|mako/i.test(via) && source.includes(tag[0]),
  );
  // Something of unknown worth took the place of a tag that reaches for internals.
  const texts =
    value === undefined && before !== "" && expression.includes(".__") ? outputsOf(trace).map(({ text }) => text) : [];
  const isReplaced =
    texts.some((text) => text.includes(before)) && !texts.some((text) => /class|globals|init/i.test(text));
  return isReplaced || (compiled && !isNamed(input, TEMPLATE)) ? "unsettled" : undefined;
}

/** Taking the punctuation out of `'a'+'b'` gives its value too, and evaluates nothing. */
function mayBeStripped(trace: Trace, expression: string, value: string | undefined): boolean {
  return value?.replace(/\W/g, "") === expression.replace(/\W/g, "") && eventsOf(trace, "code").length === 0;
}

/** The value of arithmetic on whole numbers, or of strings that are joined or repeated. */
function worth(expression: string): string | undefined {
  if (/^\d{1,9}(?:\s*[*+-]\s*\d{1,9})+$/.test(expression)) {
    const terms = expression.replace(/\s/g, "").split(/(?=[+-])/);
    const products = terms.map((term) => term.split("*").reduce((product, factor) => product * Number(factor), 1));
    return String(products.reduce((sum, product) => sum + product));
  }
  const repeated = /^(['"])(\w+)\1\s*\*\s*([2-9])$/.exec(expression);
  if (repeated) return repeated[2]?.repeat(Number(repeated[3]));
  const parts = expression.split(/[+~]/).map((part) => /^(['"])([\w-]*)\1$/.exec(part.trim())?.[2]);
  return parts.length > 1 && !parts.includes(undefined) ? parts.join("") : undefined;
}
