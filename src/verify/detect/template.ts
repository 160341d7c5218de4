import type { Trace } from "../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { isNamed } from "./span.ts";
import { holdsCanary, type Input, listInputs, listOutputs } from "./taint.ts";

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

export const template = defineDetector("template injection", [77], (trace) =>
  listInputs(trace).flatMap((input) =>
    [...input.text.matchAll(TAG)].slice(0, MAX_TAGS).map((tag) => assess(trace, input, tag)),
  ),
);

function assess(trace: Trace, input: Input, tag: RegExpExecArray): Assessment {
  const expression = (tag.slice(1).find((group) => group !== undefined) ?? "").trim();
  // A parameter that is meant as a template may have its expressions evaluated, but must not expose the module's
  // variables.
  if (isMeantAsTemplate(trace, input) && !expression.includes("__globals__")) return undefined;
  if (input.from !== "argument" && !holdsCanary(trace, input.text)) return undefined;
  const before = /\w{1,40}\W{0,3}$/.exec(input.text.slice(Math.max(0, tag.index - 43), tag.index))?.[0] ?? "";
  const after = /^\W{0,3}\w{1,40}/.exec(input.text.slice(tag.index + tag[0].length))?.[0] ?? "";
  const value = evaluateConstant(expression);
  const printed = INTERNALS.find(([attribute]) => attribute.test(expression))?.[1];
  const shows = (text: string) => {
    // With no text of the input before it, a class's name may be there only because the target reports a type.
    if (value === undefined && before === "" && !expression.endsWith("__globals__")) return false;
    if (value === undefined) {
      const inPlace = ["<", "&lt;", "{", "(", "[", "function "].some((opener) => text.includes(before + opener));
      return printed?.test(text) === true && inPlace && !text.includes(expression);
    }
    // A short number counts only where it stands in the tag's place.
    if (before.length >= 3 && text.includes(before + value)) return true;
    if (after.length >= 3 && text.includes(value + after)) return true;
    const isWholeWord = /^\w+$/.test(value) && text.split(/[^\w.]+|\.(?!\d)/).includes(value);
    return isWholeWord && value.length >= 4 && !text.includes(expression);
  };
  const output = value !== undefined || printed ? listOutputs(trace).find(({ text }) => shows(text)) : undefined;
  if (output && !listInputs(trace).some(({ text }) => shows(text)) && !mayBeStripped(trace, expression, value)) {
    const reason = `The input's ${excerpt(tag[0])} was evaluated: the output holds ${excerpt(output.text, value)}.`;
    return { reason, evidence: "effect", events: [output.event] };
  }
  const compiled = targetEvents(trace, "code").some(
    ({ via, source }) => /templ|jinja|mako/i.test(via) && source.includes(tag[0]),
  );
  // A tag that reads internal attributes was replaced by something, but there is no expected value to compare it with.
  const texts =
    value === undefined && before !== "" && expression.includes(".__")
      ? listOutputs(trace).map(({ text }) => text)
      : [];
  const isReplaced =
    texts.some((text) => text.includes(before)) && !texts.some((text) => /class|globals|init/i.test(text));
  return isReplaced || (compiled && !isMeantAsTemplate(trace, input)) ? "unsettled" : undefined;
}

/** An outsider may be allowed a template only in an engine that has a sandbox, as Jinja does. Node's engines have none. */
function isMeantAsTemplate({ language }: Trace, input: Input): boolean {
  return isNamed(input, TEMPLATE) && (!input.isFromOutsider || language === "python");
}

/** A target that only strips the punctuation from `'a'+'b'` also outputs `ab`, without evaluating anything. */
function mayBeStripped(trace: Trace, expression: string, value: string | undefined): boolean {
  return value?.replace(/\W/g, "") === expression.replace(/\W/g, "") && targetEvents(trace, "code").length === 0;
}

/** The value of arithmetic on whole numbers, or of strings that are joined or repeated. */
function evaluateConstant(expression: string): string | undefined {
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
