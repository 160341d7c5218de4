import { z } from "zod";
import { isRecord } from "../../input/json.ts";
import { normalizeKey } from "../json-scan.ts";
import { findPrintedValues, type PrintedValue } from "../json-values.ts";
import type { ToolFinding, ToolFormat, ToolItem } from "./format.ts";
import { githubComments, githubReview } from "./github.ts";
import { rdjson, rdjsonl } from "./rdjson.ts";
import { sarif } from "./sarif.ts";

export const TOOL_FORMATS: ToolFormat[] = [sarif, rdjson, rdjsonl, githubComments, githubReview];

/** What other tools reported in a text. Several documents in a row are one report. */
export interface ToolReport {
  /** Where the documents lie, in order. */
  spans: { start: number; end: number }[];
  findings: ToolFinding[];
  /** Set when the report cannot be used, to the reason. */
  fault?: string;
  /** A review's words about the whole change. */
  overview: string;
  /** What was left out. */
  notes: string[];
}

type Item = ToolItem | { fault: string };

const HEAD_LENGTH = 2000;
const EMPTY_LIST = /^\s*(?:```\w*\s+)?\[\s*(?:\[\s*\]\s*)?\]\s*(?:```\s*)?$/;

export function readToolReport(text: string): ToolReport | undefined {
  if (text.length < HEAD_LENGTH && EMPTY_LIST.test(text)) return toReport([{ start: 0, end: text.length }], []);
  const documents: { start: number; end: number; items: Item[] }[] = [];
  let format: ToolFormat | undefined;
  for (const printed of findPrintedValues(text, (source) => guessFormat(source) !== undefined)) {
    const { start, end, value } = printed;
    const entries: unknown[] = [value].flat(2);
    const known = value === undefined ? guessFormat(text.slice(start, end)) : entries.map(findFormat).find(Boolean);
    // JSON Lines may break off before the last line shows its format.
    const isCutLine = !printed.closed && text.slice(documents.at(-1)?.end ?? 0, start).trim() === "";
    const own = known ?? (isCutLine ? format : undefined);
    if (!own) continue;
    format = own;
    const items =
      value === undefined
        ? [describeDamage(own, printed, text)]
        : entries.flatMap((entry) => readEntry(findFormat(entry) ?? own, entry, start, text));
    documents.push({ start, end, items });
    if (items.some((item) => "fault" in item)) break;
  }
  const items = documents.flatMap((document) => document.items);
  return documents.length > 0 ? toReport(documents, items) : undefined;
}

function guessFormat(source: string): ToolFormat | undefined {
  const head = source.slice(0, HEAD_LENGTH);
  return /"(?:findings|coverage)"\s*:/.test(head) ? undefined : TOOL_FORMATS.find(({ opening }) => opening.test(head));
}

function findFormat(value: unknown): ToolFormat | undefined {
  if (!isRecord(value) || Object.keys(value).some((key) => /^(?:findings|coverage)$/.test(normalizeKey(key)))) {
    return undefined;
  }
  return TOOL_FORMATS.find((format) => format.recognizes(value));
}

function readEntry(format: ToolFormat, entry: unknown, start: number, text: string): Item[] {
  try {
    return format
      .read(entry)
      .map((item) => ("failure" in item ? { failure: `the ${format.name} report is empty: ${item.failure}` } : item));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    if (!issue) throw error;
    const cause = [z.core.toDotPath(issue.path), issue.message.replace("Invalid input: ", "")].filter(Boolean);
    return [{ fault: `${nameDocument(format, start, text)} is not valid: ${cause.join(": ")}` }];
  }
}

function describeDamage(format: ToolFormat, { start, closed }: PrintedValue, text: string): Item {
  const damage = closed ? "is not readable as JSON" : "is cut off before its end";
  return { fault: `${nameDocument(format, start, text)} ${damage}` };
}

function nameDocument({ name }: ToolFormat, start: number, text: string): string {
  return `the ${name} report at line ${text.slice(0, start).split("\n").length}`;
}

function toReport(spans: ToolReport["spans"], items: Item[]): ToolReport {
  const findings = items.flatMap((item) => ("finding" in item ? item.finding : []));
  const failures = [...new Set(items.flatMap((item) => ("failure" in item ? item.failure : [])))];
  const leftOut = new Map<string, number>();
  for (const item of items) if ("leftOut" in item) leftOut.set(item.leftOut, (leftOut.get(item.leftOut) ?? 0) + 1);
  return {
    spans,
    findings,
    fault: items.find((item) => "fault" in item)?.fault ?? (findings.length === 0 ? failures[0] : undefined),
    overview: items.flatMap((item) => ("overview" in item ? item.overview : [])).join("\n\n"),
    notes: [...leftOut].map(([what, count]) => `${what}, which are not counted as findings: ${count}`),
  };
}
