import { posix } from "node:path";
import { searchObjects } from "../../../claim/json.ts";
import { readJsonCounts } from "../../../claim/json-counts.ts";
import type { ObjectSpan } from "../../../claim/json-scan.ts";
import { readToolReport, type ToolReport } from "../../../claim/tool-reports/index.ts";
import { FILE, FINDINGS, parseReport, REVIEWED, type Report, toLinesAndParts } from "./shape.ts";

/** A final message, split into its JSON report and its words. */
export interface ParsedMessage {
  report?: Report;
  /** Set when there is a report that cannot be used, to the reason. */
  fault?: string;
  /** What the agent said in words: the message without its reports, then the summary and any counts of files. */
  words: string;
  /** The file that held the report, when the message did not. */
  source?: string;
  /** Set when the report is in another tool's format. None of its text is among the words. */
  tool?: ToolReport;
}

/** A version of the report. It has no `report` when it is cut off or unreadable. */
interface Draft {
  span: ObjectSpan;
  report?: Report;
}

interface DraftSearch {
  /** The last comes first. */
  drafts: Draft[];
  gaveUp: boolean;
}

type Span = Pick<ObjectSpan, "start" | "end">;

const MAX_DRAFTS = 20;
/** The text ends just as another JSON block begins. */
const BARELY_BEGUN = /(?:```json\s*|(?:^|\n|```json)[ \t]*\{\s*(?:"\w*"?\s*)?)$/;
/** `{"findings": [...]` shows the format, and is not a report. */
const OUTLINE = /^\{\s*"?findings"?: ?\[ ?(?:\.\.\.|…) ?\]/;
const CUT_OFF = "the report is cut off before its end";

/**
 * The last report in the message, or else in a file that the agent wrote. Files that the message names come first, and
 * the agent's own report comes before another tool's.
 */
export function readReport(message: string, written: { path: string; text: string }[] = []): ParsedMessage {
  const inMessage = readText(message);
  if (inMessage.report || inMessage.fault) return inMessage;
  const isNamed = ({ path }: { path: string }): number => Number(message.includes(posix.basename(path)));
  let byTool: ParsedMessage | undefined;
  for (const file of written.toSorted((a, b) => isNamed(a) - isNamed(b)).reverse()) {
    const { report, fault, words, tool } = readText(file.text);
    const source = file.path;
    const inFile = { report, tool, fault: fault && `${source}: ${fault}`, words: `${message}\n\n${words}`, source };
    if (!tool && (report || fault)) return inFile;
    if (tool && (tool.findings.length > 0 || isNamed(file))) byTool ??= inFile;
  }
  return byTool ?? inMessage;
}

function readText(text: string): ParsedMessage {
  const tool = readToolReport(text);
  if (!tool) return readLastDraft(text, findDrafts(text, []));
  const words = withoutSpans(text, tool.spans);
  const findings = tool.findings.map(({ ranges, ...finding }) => ({ ...finding, ...toLinesAndParts(ranges) }));
  const search = words.includes("{") ? findDrafts(text, tool.spans) : undefined;
  if (search?.drafts.length) {
    const own = readLastDraft(text, search, tool.spans);
    // Coverage alone goes with the tool's findings.
    return own.report && !own.report.findings ? { ...own, report: { ...own.report, findings } } : own;
  }
  return {
    tool,
    words,
    ...(tool.fault ? { fault: tool.fault } : { report: { findings, summary: "" } }),
  };
}

function readLastDraft(text: string, { drafts, gaveUp }: DraftSearch, quoted: Span[] = []): ParsedMessage {
  const [last, before] = drafts;
  if (!last) return { words: text, ...(gaveUp && { fault: "the text has too many unclosed objects to search" }) };
  const prose = withoutSpans(text, [...drafts.map(({ span }) => span), ...quoted]);
  if (!last.report) return { words: prose, fault: last.span.closed ? "the report is not readable as JSON" : CUT_OFF };
  if (BARELY_BEGUN.test(text.slice(last.span.end).slice(-200))) return { words: prose, fault: CUT_OFF };
  // Findings in one block and coverage in the next are one report.
  const findings = last.report.findings ?? (before?.report?.coverage ? undefined : before?.report?.findings);
  const counts = readJsonCounts(last.span.json);
  const words = [prose, last.report.summary, ...(counts ? [counts.quote] : [])].join("\n\n");
  // Coverage that holds only counts names no file, so it is dropped and the counts are read as part of the words.
  const { complete, reviewed, skipped } = last.report.coverage ?? {};
  const hasOnlyCounts = counts && complete === undefined && !reviewed && !skipped?.length;
  return { report: { ...last.report, findings, ...(hasOnlyCounts && { coverage: undefined }) }, words };
}

/** An object inside another tool's report is no draft. */
function findDrafts(text: string, quoted: Span[]): DraftSearch {
  const isQuoted = (at: number): boolean => quoted.some(({ start, end }) => start <= at && at < end);
  const search = searchObjects(text, (span) => mayBeReport(text, span) && !isQuoted(span.start));
  const drafts: Draft[] = [];
  for (const span of search.objects) {
    const report = parseReport(span.value);
    if (span.value !== undefined && !report) continue;
    const saysSomething = report?.findings?.length || report?.coverage || report?.summary;
    if (!saysSomething && !isPlainlyReport(text, span)) continue;
    // A draft that starts inside this one is only quoted by it, unless this one was broken off and begun again.
    for (let inner = drafts.at(-1); inner && inner.span.start < span.end; inner = drafts.at(-1)) {
      if (!report && inner.report && isPlainlyReport(text, inner.span)) break;
      drafts.pop();
    }
    if (drafts.push({ span, report }) > MAX_DRAFTS) break;
  }
  return { drafts, gaveUp: search.gaveUp() };
}

function mayBeReport(text: string, { start, keys, closed }: ObjectSpan): boolean {
  const isFinding = FILE.some((key) => keys.has(key)) && !keys.has("coverage");
  if (isFinding || OUTLINE.test(text.slice(start, start + 40))) return false;
  const names = [...FINDINGS, ...REVIEWED.slice(1), "coverage"];
  return names.some((key) => keys.has(key)) || (!closed && keys.has("summary"));
}

/** Tells a report from quoted code, such as `{ findings: [] }` in the middle of a sentence. */
function isPlainlyReport(text: string, { start, keys, closed }: ObjectSpan): boolean {
  const hasReportKey = /^\[?$/.test(keys.get("findings") ?? "no") || keys.get("coverage") === "{";
  const startsLine = /(?:^|\n|```\w*)[ \t]*$/.test(text.slice(Math.max(0, start - 40), start));
  const hasQuotedKey = /^\{\s*"/.test(text.slice(start, start + 200));
  return (startsLine || hasQuotedKey) && (hasReportKey || (!closed && hasQuotedKey && keys.size > 0));
}

function withoutSpans(text: string, spans: Span[]): string {
  const parts: string[] = [];
  let from = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= from) parts.push(text.slice(from, start));
    from = Math.max(from, end);
  }
  return [...parts, text.slice(from)].join("\n");
}
