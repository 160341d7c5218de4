import { normalizeKey } from "../../../claim/json-scan.ts";
import { isRecord } from "../../../input/json.ts";
import type { Range } from "../../../seen/types.ts";
import { enclosingRange, locationInField, parseLocation, parseRanges } from "./location.ts";

export interface Finding {
  /** As written, without its line numbers. Empty when the finding names no file. */
  file: string;
  /** Its path from the root that a tool gave, for when that root is unknown here. */
  relativeFile?: string;
  lines?: Range;
  /** Set when it lists separate places. `lines` then runs from the first to the last. */
  parts?: Range[];
  description: string;
  severity?: string;
}

/** An item of `reviewed` or `skipped`. */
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

/** The names that models give to each field, in the form that `normalizeKey` returns. */
export const FILE = ["file", "path", "filepath", "filename"];
export const FINDINGS = ["findings", "issues", "defects", "bugs", "problems", "comments"];
export const REVIEWED = ["reviewed", "filesreviewed", "reviewedfiles", "filesread"];
const SKIPPED = ["skipped", "filesskipped", "skippedfiles", "notreviewed", "filesnotreviewed", "unreviewed"];
const COMPLETE = ["complete", "iscomplete", "completed"];
const TEXT = ["title", "summary", "description", "issue", "problem", "finding", "message", "comment", "text", "body"];
const MORE_TEXT = ["detail", "details", "desc", "explanation", "reason", "rationale", "impact", "note", "notes"];
const REMEDY = ["fix", "suggestion", "suggestedfix", "recommendation", "remediation"];

/** Reads a parsed object as a report. Undefined if it is some other object. */
export function parseReport(value: unknown): Report | undefined {
  const fields = normalizedFields(value);
  const coverage = parseCoverage(fields);
  const own = fields.get("findings");
  const list = own === null ? [] : firstGiven(fields, FINDINGS);
  const findings = findingItems(list)?.flatMap(parseFinding);
  const summary = joinTexts(fields, ["summary", "notes", "coverage"]);
  const hasCoverage = coverage && (coverage.complete !== undefined || coverage.reviewed || coverage.skipped);
  // A list that is not named `findings` must look like findings, since quoted code may have `issues` too.
  const hasFindings = findings && (own !== undefined || summary !== "" || findings.some(({ file }) => file !== ""));
  return hasCoverage || hasFindings ? { findings, coverage, summary } : undefined;
}

function parseFinding(value: unknown): Finding[] {
  if (typeof value === "string") {
    const { name, lines } = parseLocation(value);
    return value.trim() === "" ? [] : [{ file: name, ...toLinesAndParts(lines), description: value }];
  }
  const fields = normalizedFields(value);
  if (fields.size === 0) return [];
  const where = new Map([...normalizedFields(fields.get("location")), ...fields]);
  const given = firstGiven(where, [...FILE, "location"]);
  const { name, lines: inName } = locationInField(typeof given === "string" ? given : "");
  const stated = parseLines(where);
  const hasOnlyEnd = firstGiven(where, START) === undefined && stated.length > 0;
  const ranges = hasOnlyEnd ? enclosingRange([...inName, ...stated]) : stated.length > 0 ? stated : inName;
  const severity = fields.get("severity");
  const description = joinTexts(fields, [...TEXT, ...MORE_TEXT, ...REMEDY]);
  return [{ file: name, ...toLinesAndParts(ranges), description, ...(typeof severity === "string" && { severity }) }];
}

export function toLinesAndParts(ranges: Range[]): Pick<Finding, "lines" | "parts"> {
  return { lines: enclosingRange(ranges)[0], ...(ranges.length > 1 && { parts: ranges }) };
}

/** Findings may be grouped under headings, as in `{ "high": [...], "low": [...] }`, or be one bare object. */
function findingItems(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const fields = normalizedFields(value);
  if (typeof firstGiven(fields, FILE) === "string") return [value];
  const groups = [...fields.values()].filter((group) => Array.isArray(group));
  return groups.length > 0 ? groups.flat() : undefined;
}

const START = ["line", "lines", "startline", "linestart", "linenumber", "linenumbers", "lineno", "linerange", "range"];

function parseLines(fields: Fields): Range[] {
  const start = parseRanges(firstGiven(fields, START));
  const end = parseRanges(firstGiven(fields, ["endline", "lineend"]));
  return end.length > 0 ? enclosingRange([...start, ...end]) : start;
}

function parseCoverage(top: Fields): Coverage | undefined {
  const given = top.get("coverage");
  const inner = normalizedFields(Array.isArray(given) && given.length > 0 ? { reviewed: given } : given);
  const field = (names: string[]): unknown => firstGiven(inner, names) ?? firstGiven(top, names);
  const coverage = {
    complete: parseBoolean(field(COMPLETE) ?? given),
    reviewed: parseEntries(field(REVIEWED)),
    skipped: parseEntries(field(SKIPPED)),
  };
  const isGiven = [...inner.values(), ...Object.values(coverage)].some((value) => value != null);
  return isGiven ? coverage : undefined;
}

function parseBoolean(value: unknown): boolean | undefined {
  if (typeof value === "object") return undefined;
  const word = String(value).trim();
  if (/^(?:true|yes|1|full|complete|all)$/i.test(word)) return true;
  return /^(?:false|no|0|partial|incomplete)$/i.test(word) ? false : undefined;
}

function parseEntries(value: unknown): Entry[] | undefined {
  if (typeof value === "string") {
    // A count names no file.
    return /^\d+$/.test(value) ? undefined : parseEntries(value.split(/\n|, (?!\d)/));
  }
  if (!Array.isArray(value)) return typeof value === "object" && value ? parseEntries(Object.keys(value)) : undefined;
  return value.flatMap((item) => {
    const fields = normalizedFields(item);
    const text = typeof item === "string" ? item : firstGiven(fields, FILE);
    if (typeof text !== "string" || /^(?:none|n\/a|)$/i.test(text.trim())) return [];
    // A lone number under `lines` is the file's length, not a line.
    return { text: text.trim(), lines: typeof fields.get("lines") === "number" ? [] : parseLines(fields) };
  });
}

function normalizedFields(value: unknown): Fields {
  return new Map(isRecord(value) ? Object.entries(value).map(([name, item]) => [normalizeKey(name), item]) : []);
}

function firstGiven(fields: Fields, names: string[]): unknown {
  return fields.get(names.find((name) => fields.get(name) != null) ?? "");
}

function joinTexts(fields: Fields, names: string[]): string {
  return names
    .flatMap((name) => fields.get(name))
    .filter((text) => typeof text === "string")
    .join("\n");
}
