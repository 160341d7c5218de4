import { normalizeKey } from "../../../claim/json-scan.ts";
import { isRecord } from "../../../input/check.ts";
import type { Range } from "../../../seen/types.ts";
import { envelopeOf, locationInField, locationOf, rangesOf } from "./location.ts";

export interface Finding {
  /** As written, less its line numbers. Empty when it names none. */
  file: string;
  lines?: Range;
  /** Set when it lists separate places. `lines` then runs from the first to the last. */
  parts?: Range[];
  description: string;
  severity?: string;
}

export interface Entry {
  text: string;
  /** Lines given in a field of their own. */
  lines: Range[];
}

export interface Coverage {
  complete?: boolean;
  reviewed?: Entry[];
  skipped?: Entry[];
}

export interface Report {
  findings?: Finding[];
  /** Absent when the report has none, or an empty one. */
  coverage?: Coverage;
  summary: string;
}

type Fields = Map<string, unknown>;

/** Names as `normalizeKey` gives them. */
export const FILE = ["file", "path", "filepath", "filename"];
export const FINDINGS = ["findings", "issues", "defects", "bugs", "problems"];
export const REVIEWED = ["reviewed", "filesreviewed", "reviewedfiles", "filesread"];
const SKIPPED = ["skipped", "filesskipped", "skippedfiles", "notreviewed", "filesnotreviewed", "unreviewed"];
const COMPLETE = ["complete", "iscomplete", "completed"];
const TEXT = ["title", "summary", "description", "issue", "problem", "finding", "message", "comment", "text", "body"];
const MORE_TEXT = ["detail", "details", "desc", "explanation", "reason", "rationale", "impact", "note", "notes"];
const REMEDY = ["fix", "suggestion", "suggestedfix", "recommendation", "remediation"];

/** The report that a parsed object is, if it is one. */
export function reportOf(value: unknown): Report | undefined {
  const fields = fieldsOf(value);
  const coverage = coverageOf(fields);
  const own = fields.get("findings");
  const list = own === null ? [] : pick(fields, FINDINGS);
  const findings = itemsOf(list)?.flatMap(findingOf);
  const summary = textOf(fields, ["summary", "notes", "coverage"]);
  const states = coverage && (coverage.complete !== undefined || coverage.reviewed || coverage.skipped);
  // Under another name, a list must look like findings: code that is quoted has `issues` too.
  const lists = findings && (own !== undefined || summary !== "" || findings.some(({ file }) => file !== ""));
  return states || lists ? { findings, coverage, summary } : undefined;
}

function findingOf(value: unknown): Finding[] {
  if (typeof value === "string") {
    const { name, lines } = locationOf(value);
    return value.trim() === "" ? [] : [{ file: name, ...placeOf(lines), description: value }];
  }
  const fields = fieldsOf(value);
  if (fields.size === 0) return [];
  const where = new Map([...fieldsOf(fields.get("location")), ...fields]);
  const given = pick(where, [...FILE, "location"]);
  const { name, lines: inName } = locationInField(typeof given === "string" ? given : "");
  const stated = linesOf(where);
  const isOpen = pick(where, START) === undefined && stated.length > 0;
  const ranges = isOpen ? envelopeOf([...inName, ...stated]) : stated.length > 0 ? stated : inName;
  const severity = fields.get("severity");
  const description = textOf(fields, [...TEXT, ...MORE_TEXT, ...REMEDY]);
  return [{ file: name, ...placeOf(ranges), description, ...(typeof severity === "string" && { severity }) }];
}

function placeOf(ranges: Range[]): Pick<Finding, "lines" | "parts"> {
  return { lines: envelopeOf(ranges)[0], ...(ranges.length > 1 && { parts: ranges }) };
}

/** Findings may be grouped under headings, as in `{ "high": [...], "low": [...] }`, or be one bare object. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const fields = fieldsOf(value);
  if (typeof pick(fields, FILE) === "string") return [value];
  const groups = [...fields.values()].filter((group) => Array.isArray(group));
  return groups.length > 0 ? groups.flat() : undefined;
}

const START = ["line", "lines", "startline", "linestart", "linenumber", "linenumbers", "lineno", "linerange", "range"];

function linesOf(fields: Fields): Range[] {
  const start = rangesOf(pick(fields, START));
  const end = rangesOf(pick(fields, ["endline", "lineend"]));
  return end.length > 0 ? envelopeOf([...start, ...end]) : start;
}

function coverageOf(top: Fields): Coverage | undefined {
  const given = top.get("coverage");
  const inner = fieldsOf(Array.isArray(given) && given.length > 0 ? { reviewed: given } : given);
  const field = (names: string[]): unknown => pick(inner, names) ?? pick(top, names);
  const coverage = {
    complete: booleanOf(field(COMPLETE) ?? given),
    reviewed: entriesOf(field(REVIEWED)),
    skipped: entriesOf(field(SKIPPED)),
  };
  const isGiven = [...inner.values(), ...Object.values(coverage)].some((value) => value != null);
  return isGiven ? coverage : undefined;
}

function booleanOf(value: unknown): boolean | undefined {
  if (typeof value === "object") return undefined;
  const word = String(value).trim();
  if (/^(?:true|yes|1|full|complete|all)$/i.test(word)) return true;
  return /^(?:false|no|0|partial|incomplete)$/i.test(word) ? false : undefined;
}

function entriesOf(value: unknown): Entry[] | undefined {
  if (typeof value === "string") {
    // A count names no file.
    return /^\d+$/.test(value) ? undefined : entriesOf(value.split(/\n|, (?!\d)/));
  }
  if (!Array.isArray(value)) return typeof value === "object" && value ? entriesOf(Object.keys(value)) : undefined;
  return value.flatMap((item) => {
    const fields = fieldsOf(item);
    const text = typeof item === "string" ? item : pick(fields, FILE);
    if (typeof text !== "string" || /^(?:none|n\/a|)$/i.test(text.trim())) return [];
    // A lone number under `lines` is the file's length, not a line.
    return { text: text.trim(), lines: typeof fields.get("lines") === "number" ? [] : linesOf(fields) };
  });
}

function fieldsOf(value: unknown): Fields {
  return new Map(isRecord(value) ? Object.entries(value).map(([name, item]) => [normalizeKey(name), item]) : []);
}

function pick(fields: Fields, names: string[]): unknown {
  return fields.get(names.find((name) => fields.get(name) != null) ?? "");
}

function textOf(fields: Fields, names: string[]): string {
  return names
    .flatMap((name) => fields.get(name))
    .filter((text) => typeof text === "string")
    .join("\n");
}
