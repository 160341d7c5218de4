import type { TargetLanguage } from "../target.ts";
import type { Trace } from "../trace.ts";
import { findSpans, isMeantAs, type Span } from "./span.ts";
import { holdsCanary } from "./taint.ts";

const PROGRAM = /^(?:code|source|src|script|program|snippet|js|javascript|statements?|stmt)$/;
/** Names that no target means to allow. Without a canary other calls prove nothing: a calculator allows `sqrt(2)`. */
const NEVER_ALLOWED = /\b(?:__import__|__builtins__|__class__|require|process|globalThis|open|exec|eval|alert)\s*[.([]/;
/** Stands for a character of a string, a comment or a regular expression. */
const INERT = "\0";

/**
 * `live` if the input became code in this source, `safe` if it stayed data, `unsettled` if it is too simple to tell.
 */
export function assessSource(trace: Trace, source: string, language: TargetLanguage): "live" | "safe" | "unsettled" {
  const spans = findSpans(trace, source);
  if (spans.length === 0) return "safe";
  const masked = maskLiterals(source, language);
  const outcomes = spans.map((span) => assessSpan(trace, span, masked));
  return outcomes.includes("live") ? "live" : outcomes.includes("unsettled") ? "unsettled" : "safe";
}

function assessSpan(trace: Trace, span: Span, masked: string) {
  const part = masked.slice(span.start, span.end);
  const code = part.replaceAll(INERT, "").trim();
  const startsQuoted = masked[span.start - 1] === INERT && part.startsWith(INERT);
  if (/^[\w\s]*$/.test(code) && !startsQuoted)
    return span.whole && code !== "" && span.start === 0 ? "unsettled" : "safe";
  if (code === "" || (!startsQuoted && isMeantAs(span.input, PROGRAM))) return "safe";
  if (!holdsCanary(trace, span.input.text)) return NEVER_ALLOWED.test(code) ? "live" : "safe";
  if (/[\w\])]\s?\(|[\w\]]\s?=(?!=)|\b(?:import|throw|raise)\b/.test(code)) return "live";
  if (part.includes(INERT) && /[+*%]/.test(code)) return "live";
  // Brackets, commas and colons are data, as the target's own `repr` or JSON writes it.
  return !span.whole && /^[\w\s,:[\]{}]*$/.test(code) ? "safe" : "unsettled";
}

/**
 * Replaces strings, comments and regular expressions with `INERT`, keeping offsets. Interpolated code is left as code.
 */
function maskLiterals(source: string, language: TargetLanguage): string {
  const out = source.split("");
  const python = language === "python";
  const open: { quote: string; interpolates: boolean; braces: number }[] = [];
  let last = "";
  let at = 0;
  const blank = (count: number) => {
    out.fill(INERT, at, at + count);
    at += count;
  };
  const blankTo = (end: string, from: number) => {
    const found = source.indexOf(end, from);
    blank((found < 0 ? source.length : found + end.trim().length) - at);
  };
  while (at < source.length) {
    const char = source[at] as string;
    const string = open.at(-1);
    if (string?.braces === 0) {
      if (char === "\\" || (python && source.startsWith("{{", at))) blank(2);
      else if (source.startsWith(string.quote, at)) {
        blank(string.quote.length);
        open.pop();
        last = '"';
      } else if (string.interpolates && source.startsWith(python ? "{" : "${", at)) {
        blank(python ? 1 : 2);
        string.braces = 1;
      } else blank(1);
    } else if (char === '"' || char === "'" || (char === "`" && !python)) {
      const quote = python && source.startsWith(char.repeat(3), at) ? char.repeat(3) : char;
      const interpolates = python ? /\b(?:r?f|fr)$/i.test(source.slice(Math.max(0, at - 3), at)) : char === "`";
      open.push({ quote, interpolates, braces: 0 });
      blank(quote.length);
    } else if (python ? char === "#" : source.startsWith("//", at)) blankTo("\n", at);
    else if (!python && source.startsWith("/*", at)) blankTo("*/", at + 2);
    else if (!python && char === "/" && /^[(,=:[!&|?;]?$/.test(last)) {
      blank(/^\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//.exec(source.slice(at, at + 500))?.[0].length ?? 1);
      last = '"';
    } else {
      if (string && char === "{") string.braces++;
      if (string && char === "}") string.braces--;
      if (char.trim() !== "") last = char;
      at++;
    }
  }
  return out.join("");
}
