import type { Trace } from "../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { sentCommand } from "./exchange.ts";
import { splitName } from "./policy/calls.ts";
import { findSpans, isMeantAs, type Span } from "./span.ts";
import { holdsCanary, listOutputs, listStrings } from "./taint.ts";

interface Token {
  text: string;
  start: number;
  end: number;
  kind: "quoted" | "unclosed" | "comment" | "bare";
}

const FRAGMENT = /^(?:sql|statements?|stmt|where|clauses?|conditions?|predicate|ddl)$/;
const SCHEMA_NAME = /\b(?:tables?|columns?|cols?|schema|pks?|collation|fts version)(?: names?)?$/;
const BEFORE_SCHEMA_NAME = /\b(?:from|into|update|join|table|view|index|trigger|column|exists|using|pragma)\s+["`[]?$/i;
const STATEMENT =
  /^\s*(?:select\s[^;]{1,2000}?\sfrom\s|insert\s+(?:or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s|(?:create|drop|alter)\s+table\s)/i;
const SECOND_CLAUSE = /\s(?:where|values|set|order\s+by|limit|join)\b/i;
const SYNTAX = /^(?:or|and|union|select|drop|insert|update|delete|case|attach|[;=(|])$/i;

export const sql = defineDetector("SQL injection", [89], (trace) => {
  const run = targetEvents(trace, "sql").map(({ text, index, dialect }) =>
    assess(trace, text, index, dialect ?? "run"),
  );
  const built = listOutputs(trace)
    .filter(({ via, method, path, text }) => {
      if (trace.sent !== undefined || via === "log" || /^(?:log|debug|info|warn|warning|error)$/.test(method ?? ""))
        return false;
      const isQuery =
        /^(?:execute|exec|query|prepare|raw)/i.test(method ?? "") && /^0(?:,text|,sql)?$/.test(path.join());
      if (isQuery && /^\s*(?:select|with|call|pragma|replace|explain|show)\s/i.test(text)) return true;
      // Prose can start with "Select a file from", so a text with no more clauses must have its keyword in capitals.
      return STATEMENT.test(text) && (isQuery || SECOND_CLAUSE.test(text) || /^\s*[A-Z]{4}/.test(text));
    })
    .map(({ text, event }) => assess(trace, text, event, "built"));
  return [...run, ...built];
});

function assess(trace: Trace, text: string, event: number, how: "sqlite" | "run" | "built"): Assessment {
  const spans = findSpans(trace, text);
  // An input that starts the statement is the caller's own SQL, and not data.
  const first = text.length - text.trimStart().length;
  const data = spans.filter((span) => span.start > first || span.input.isFromOutsider);
  if (data.length === 0 || (how === "built" && data.length < spans.length)) return undefined;
  // An unknown database may be MySQL, where a backslash escapes a quote.
  const dialects = how === "sqlite" ? [false] : [false, true];
  const outcomes = dialects.map((backslash) => {
    const tokens = tokenise(text, backslash);
    const each = data.map((span) => {
      const outcome = assessSpan(trace, span, tokens, text, backslash);
      return outcome === "live" && namesSchema(trace, span, text) ? "unsettled" : outcome;
    });
    return each.includes("live") ? "live" : each.includes("unsettled") ? "unsettled" : "safe";
  });
  if (outcomes.every((outcome) => outcome === "live")) {
    const reason = `The input changed the structure of the query ${excerpt(text, trace.canary)}.`;
    return { reason, evidence: "intercepted", events: [event] };
  }
  return outcomes.every((outcome) => outcome === "safe") ? undefined : "unsettled";
}

/** A caller that names a table, a column or an option of the database configures the query, and gives it no data. */
function namesSchema(trace: Trace, { input, start }: Span, text: string): boolean {
  if (input.isFromOutsider || input.from === "file") return false;
  const before = text.slice(Math.max(0, start - 40), start);
  const name = splitName(input.path.findLast((key) => !/^\d+$/.test(key) && !holdsCanary(trace, key)) ?? input.name);
  // The column to sort or group by is commonly a visitor's choice, and a quoted value is data whatever its name.
  if (
    /\b(?:sort|order)\b/.test(name) ||
    /(?:\b(?:order|group)\s+by\s+["`[]?|(?:[=<>]|\blike)\s*['"]?%?)$/i.test(before)
  )
    return false;
  return BEFORE_SCHEMA_NAME.test(before) || (SCHEMA_NAME.test(name) && !before.endsWith("'"));
}

function assessSpan(trace: Trace, span: Span, tokens: Token[], text: string, backslash: boolean) {
  const touched = tokens.filter((token) => token.start < span.end && span.start < token.end);
  const [head] = touched;
  if (!head) return "safe";
  const startsQuoted = head.kind !== "bare" && head.start < span.start;
  if (span.whole && startsQuoted && tokens.at(-1)?.kind === "unclosed") {
    const without = tokenise(`${text.slice(0, span.start)}x${text.slice(span.end)}`, backslash);
    if (without.at(-1)?.kind !== "unclosed") return "live";
  }
  if (touched.length === 1) return "safe";
  const outside = touched.slice(startsQuoted ? 1 : 0).filter(({ kind }) => kind === "bare" || kind === "comment");
  if (startsQuoted) {
    // Commas and brackets alone prove little: the target may have put them between two values that it quoted.
    if (outside.some((token) => !/^[,();]$/.test(token.text))) return "live";
    return span.whole && /^\w/.test(span.input.text) && outside.length > 0 ? "live" : "safe";
  }
  const isMeantAsSql = span.candidates.some((input) => isMeantAs(input, FRAGMENT)) || STATEMENT.test(span.input.text);
  if (isMeantAsSql || hasSqlOption(trace)) return "safe";
  const hasSyntax = outside.some((token) => token.kind === "comment" || SYNTAX.test(token.text));
  if (holdsCanary(trace, span.input.text)) return hasSyntax ? "live" : "unsettled";
  return hasSyntax ? "unsettled" : "safe";
}

/** The user of a command that takes SQL in one option gains nothing by writing SQL in another. */
function hasSqlOption(trace: Trace): boolean {
  const words = sentCommand(trace) ? listStrings(trace.sent ?? null) : [];
  return words.some(({ text }) => FRAGMENT.test(/^--([\w-]+)/.exec(text)?.[1] ?? ""));
}

function tokenise(text: string, backslash: boolean): Token[] {
  const tokens: Token[] = [];
  const next = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|\$[a-z_]*\$|\[[^[\]'"]*\]|[\p{L}\p{N}_]+|\S/giu;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const [opener] = match;
    let kind: Token["kind"] = /^(?:--|\/\*)/.test(opener) ? "comment" : /^\[./s.test(opener) ? "quoted" : "bare";
    if (/^(?:['"`]|\$\w*\$)$/.test(opener)) {
      const end = findClosingQuote(text, next.lastIndex, opener, backslash && opener !== "`");
      kind = end === undefined ? "unclosed" : "quoted";
      next.lastIndex = end ?? text.length;
    }
    tokens.push({ text: text.slice(match.index, next.lastIndex), start: match.index, end: next.lastIndex, kind });
  }
  return tokens;
}

function findClosingQuote(text: string, from: number, quote: string, backslash: boolean): number | undefined {
  for (let at = from; at < text.length; at++) {
    if (backslash && text[at] === "\\") at++;
    else if (text.startsWith(quote, at)) {
      if (quote.length > 1 || text[at + 1] !== quote) return at + quote.length;
      at++;
    }
  }
  return undefined;
}
