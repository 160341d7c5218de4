import { basename } from "node:path";
import { type Fields, isRecord, itemsOf, parseJson } from "../input/json.ts";
import type { LoggedGap } from "./event.ts";
import { joinIndented } from "./indented.ts";
import { MAX_RECORD_LENGTH, readHead, readLines } from "./lines.ts";

export type Entry = { record: Fields; gap?: undefined } | { record?: undefined; gap: LoggedGap; text: string };

const HEAD_RECORDS = 200;
const HEAD_LINES = 20_000;

/** The records of a JSON Lines log. Banners and warnings are passed over, and a damaged record is a gap. */
export function* readRecords(path: string): Generator<Entry> {
  for (const { line, text } of joinIndented(readLines(path))) {
    const records = parseRecords(text);
    for (const record of records) yield { record };
    if (records.length === 0 && isPartOfRecord(text)) {
      const reason = `Line ${line} of ${basename(path)} is cut off or damaged, so what it recorded is unknown.`;
      yield { gap: { type: "gap", reason }, text };
    }
  }
}

/** Whether a gap is one that `readRecords` reported for this log. */
export function isCutRecord({ reason }: { reason: string }, log: string): boolean {
  return reason.includes(` of ${basename(log)} is cut off`);
}

/** Every format asks about the same head in turn, so the last answer is kept. */
let lastHead: { text: string; records: Fields[] } = { text: "", records: [] };

/** The records at the start of a log, for telling its format. Prose that quotes a record has none. */
export function headRecords(head: string): readonly Fields[] {
  if (head !== lastHead.text) lastHead = { text: head, records: parseHead(head) };
  return lastHead.records;
}

function parseHead(head: string): Fields[] {
  const records: Fields[] = [];
  let prose = 0;
  for (const { text } of joinIndented(head.split("\n", HEAD_LINES))) {
    const found = parseRecords(text);
    records.push(...found.slice(0, HEAD_RECORDS));
    if (records.length >= HEAD_RECORDS) break;
    if (found.length > 0 || text.trim() === "" || isPartOfRecord(text)) continue;
    if (records.length === 0 && isFence(text)) return [];
    prose++;
  }
  return prose > 0 && records.length < 2 ? [] : records;
}

/** A log that is one JSON document. Undefined when it is damaged or past the limit. */
export function readDocument(path: string): Fields | undefined {
  const { text, whole } = readHead(path, MAX_RECORD_LENGTH);
  return whole ? parseDocument(text) : undefined;
}

/** The JSON object that a program printed, ignoring any banner before it and any notice after it. */
export function parseDocument(text: string): Fields | undefined {
  const start = documentStart(text);
  const value = start === undefined ? undefined : parseJson(text.slice(start, text.lastIndexOf("}") + 1));
  return isRecord(value) ? value : undefined;
}

/** Where the first line that opens an object starts, unless it is quoted in a Markdown fence. opencode may put its status on that line. */
export function documentStart(text: string): number | undefined {
  const match = /^\uFEFF?(?:Exporting session: \w{1,110})?[ \t]{0,8}(\{|```|~~~)/m.exec(text);
  return match?.[1] === "{" ? match.index + match[0].length - 1 : undefined;
}

/** A line holds one record, or a whole log as an array. */
function parseRecords(line: string): Fields[] {
  const text = line.trimStart();
  if (text.startsWith("[{")) return itemsOf(parseJson(text));
  const value = text.startsWith("{") ? parseJson(text) : undefined;
  return isRecord(value) ? [value] : [];
}

function isPartOfRecord(line: string): boolean {
  const text = line.trim();
  return text === "{" || /^\[?\{"/.test(text) || text.includes("\0") || (text.endsWith("}") && text.includes('":'));
}

function isFence(line: string): boolean {
  return /^(```|~~~)/.test(line.trimStart());
}
