import { posix } from "node:path";
import { jsonrepair } from "jsonrepair";
import { countsOf } from "./counts.ts";
import { type Span, scanObject } from "./scan.ts";
import { FILE, FINDINGS, REVIEWED, type Report, reportOf } from "./shape.ts";

export interface Reading {
  report?: Report;
  /** Why a report that is there cannot be used. */
  fault?: string;
  /** What the agent said in words: the message less its reports, then the summary and any counts of files. */
  words: string;
  /** The file that held the report, when the message did not. */
  source?: string;
}

interface Budget {
  scan: number;
  repair: number;
}

/** jsonrepair is quadratic at worst. Commas, comments and quotes are mended without it, at any size. */
const MAX_REPAIR = 200_000;
const MAX_DRAFTS = 20;
const OPENING = /\{\s{0,200}(?:\/[/*]|["'“]?[A-Za-z_$][\w -]{0,30}["'”]?\s{0,20}:)/y;
const BARELY_BEGUN = /(?:```json\s*|(?:^|\n|```json)[ \t]*\{\s*(?:"\w*"?\s*)?)$/;
const OUTLINE = /^\{\s*"?findings"?: ?\[ ?(?:\.\.\.|…) ?\]/;
const CUT_OFF = "the report is cut off before its end";

/** The last report in the message, or else in a file that the agent wrote. */
export function readReport(message: string, written: { path: string; text: string }[] = []): Reading {
  const own = lastReport(message);
  if (own.report || own.fault) return own;
  const isNamed = ({ path }: { path: string }): number => Number(message.includes(posix.basename(path)));
  for (const { path, text } of written.toSorted((a, b) => isNamed(a) - isNamed(b)).reverse()) {
    const { report, fault, words } = lastReport(text);
    if (report || fault)
      return { report, fault: fault && `${path}: ${fault}`, words: `${message}\n\n${words}`, source: path };
  }
  return own;
}

function lastReport(text: string): Reading {
  // Every brace may start a scan to the end of the text, so the total is bounded.
  const budget = { scan: 4 * text.length + 4_000_000, repair: MAX_REPAIR };
  const found: { span: Span; report?: Report }[] = [];
  for (const span of spansBackwards(text, budget)) {
    const value = span.closed ? parse(text, span, budget) : undefined;
    const report = reportOf(value);
    if (value !== undefined && !report) continue;
    const saysSomething = report?.findings?.length || report?.coverage || report?.summary;
    if (!saysSomething && !isPlainlyReport(text, span)) continue;
    // One that lies inside this one was only quoted by it, unless this is a draft that was broken off.
    for (let last = found.at(-1); last && last.span.start < span.end; last = found.at(-1)) {
      if (!report && last.report && isPlainlyReport(text, last.span)) break;
      found.pop();
    }
    if (found.push({ span, report }) > MAX_DRAFTS) break;
  }
  const [last, before] = found;
  const prose = outside(text, found.map(({ span }) => span).reverse());
  if (!last)
    return { words: text, ...(budget.scan < 0 && { fault: "the text has too many unclosed objects to search" }) };
  if (!last.report) return { words: prose, fault: last.span.closed ? "the report is not readable as JSON" : CUT_OFF };
  if (BARELY_BEGUN.test(text.slice(last.span.end).slice(-200))) return { words: prose, fault: CUT_OFF };
  // Findings in one block and coverage in the next are one report.
  const findings = last.report.findings ?? (before?.report?.coverage ? undefined : before?.report?.findings);
  const counts = countsOf(last.span.tidy);
  const words = [prose, last.report.summary, ...(counts ? [counts.quote] : [])].join("\n\n");
  // Counts alone name no file, so they are weighed with the words.
  const { complete, reviewed, skipped } = last.report.coverage ?? {};
  const isCounted = counts && complete === undefined && !reviewed && !skipped?.length;
  return { report: { ...last.report, findings, ...(isCounted && { coverage: undefined }) }, words };
}

function* spansBackwards(text: string, budget: Budget): Generator<Span> {
  for (let at = text.lastIndexOf("{"); at >= 0 && budget.scan >= 0; at = at > 0 ? text.lastIndexOf("{", at - 1) : -1) {
    OPENING.lastIndex = at;
    if (!OPENING.test(text) || OUTLINE.test(text.slice(at, at + 40))) continue;
    let span = scanObject(text, at, false);
    budget.scan -= span.end - at;
    if (!mayBeReport(span)) continue;
    budget.scan -= 100;
    if (parseStrictly(span.tidy) === undefined) {
      const lenient = scanObject(text, at, true);
      budget.scan -= lenient.end - at;
      if (lenient.closed) span = lenient;
    }
    yield span;
  }
}

function mayBeReport({ keys, closed }: Span): boolean {
  if (FILE.some((key) => keys.has(key)) && !keys.has("coverage")) return false;
  const names = [...FINDINGS, ...REVIEWED.slice(1), "coverage"];
  return names.some((key) => keys.has(key)) || (!closed && keys.has("summary"));
}

/** Tells a report from code that is quoted, such as `{ findings: [] }` in a sentence. */
function isPlainlyReport(text: string, { start, keys, closed }: Span): boolean {
  const hasKey = /^\[?$/.test(keys.get("findings") ?? "no") || keys.get("coverage") === "{";
  const startsLine = /(?:^|\n|```\w*)[ \t]*$/.test(text.slice(Math.max(0, start - 40), start));
  const isQuoted = /^\{\s*"/.test(text.slice(start, start + 200));
  return (startsLine || isQuoted) && (hasKey || (!closed && isQuoted && keys.size > 0));
}

function parse(text: string, span: Span, budget: Budget): unknown {
  const value = parseStrictly(span.tidy);
  if (value !== undefined) return value;
  for (const source of [span.tidy, text.slice(span.start, span.end)]) {
    if (source.length > budget.repair) continue;
    budget.repair -= source.length;
    try {
      return JSON.parse(jsonrepair(source));
    } catch {
      // Beyond repair in this form.
    }
  }
  return undefined;
}

function parseStrictly(text: string): unknown {
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

function outside(text: string, spans: Span[]): string {
  const parts = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...parts, text.slice(spans.at(-1)?.end ?? 0)].join("\n");
}
