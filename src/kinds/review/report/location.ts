import type { Range } from "../../../seen/types.ts";
import { MAX_PATH } from "../paths.ts";

export interface Location {
  name: string;
  /** Empty when it gives none. */
  lines: Range[];
  /** What follows the name, such as `(skimmed)`. */
  remark: string;
}

const LINES = /(?::\s?L?|#L|(?:,? \(?|\(|: )(?:lines? ?|L))(?=\d)/i;
const REMARK = / \(| [-–—] |: /;
const EXTENSION = /\.[A-Za-z]\w{0,9}(?![\w./-])/;
const RANGE = /(\d{1,9})(?::\d{1,9})?(?: ?(?:[-–—]|\.{2,3}|to|through) ?L?(\d{1,9}|end|eof)(?::\d{1,9})?)?/gi;
const LIST = new RegExp(`^(?:${RANGE.source})(?:(?:, ?| and )L?(?:${RANGE.source}))*`, "i");

/** Splits `src/a.ts:41-43`, `src/a.ts#L41`, `src/a.ts (lines 1-200)` or `src/a.ts - too long`. */
export function parseLocation(given: string): Location {
  return split(given, false);
}

/** Like `parseLocation`, for a field that is meant to hold one file. There a dash is more likely part of the name. */
export function locationInField(given: string): Location {
  return split(given, true);
}

function split(given: string, isFileField: boolean): Location {
  const text = given
    .slice(0, MAX_PATH)
    .replace(/^\[([^\]]+)\]\([^)]*\)$/, "$1")
    .replaceAll("`", "")
    .trim();
  const certainName = nameLength(text, isFileField);
  const masked = "_".repeat(certainName) + text.slice(certainName);
  const lines = LINES.exec(masked);
  const remark = REMARK.exec(masked);
  if (lines && lines.index <= (remark?.index ?? text.length)) {
    const rest = text.slice(lines.index + lines[0].length);
    const list = LIST.exec(rest)?.[0] ?? "";
    return { name: text.slice(0, lines.index), lines: parseRanges(list), remark: rest.slice(list.length) };
  }
  if (!remark) return { name: text, lines: [], remark: "" };
  const rest = text.slice(remark.index);
  const first = /\bfirst (\d{1,9}) lines/i.exec(rest)?.[1];
  const inner = first ? `1-${first}` : (/(?:\blines? |\((?=\d+-\d+\)))(\d[\d, –-]*)/i.exec(rest)?.[1] ?? "");
  return { name: text.slice(0, remark.index), lines: parseRanges(inner), remark: rest };
}

/**
 * How much of the text is certainly a file's name, even if it looks like a remark: `a (copy).ts`, `01 - intro.md:4`.
 */
function nameLength(text: string, isFileField: boolean): number {
  const extension = EXTENSION.exec(text);
  const end = extension ? extension.index + extension[0].length : 0;
  const [name, rest] = [text.slice(0, end), text.slice(end)];
  if (/: |:\d|\([^)]*$/.test(name)) return 0;
  // With a dash, this could also be a folder and then a remark that ends in a file's name: `src - all but a.ts`.
  return isFileField || !/ [-–—] /.test(name) || LINES.exec(rest)?.index === 0 ? end : 0;
}

/** Reads `41`, `"41-43"`, `"L41, L50"`, `[41, 43]`, `[[1, 9], [20, 29]]` or `{ start, end }`. */
export function parseRanges(value: unknown, depth = 0): Range[] {
  if (typeof value === "number" || typeof value === "string") {
    const text = String(value).slice(0, MAX_PATH);
    if (/^-\d/.test(text)) return [];
    return [...text.matchAll(RANGE)].flatMap(([, from, to = from]): Range[] => {
      const ends = [Number(from), Number.isNaN(Number(to)) ? 1e9 : Number(to)];
      return Math.max(...ends) < 1 ? [] : [[Math.max(1, Math.min(...ends)), Math.max(...ends)]];
    });
  }
  if (typeof value !== "object" || value === null || depth > 2) return [];
  if (!Array.isArray(value)) {
    const { start, end, from, to, line } = value as Record<string, unknown>;
    return enclosingRange(parseRanges([start ?? from ?? line, end ?? to], depth + 1));
  }
  if (value.length === 2 && value.every((item) => typeof item === "number")) return parseRanges(value.join("-"));
  return value.slice(0, MAX_PATH).flatMap((item) => parseRanges(item, depth + 1));
}

/** A list of the one range that spans them all, or an empty list. */
export function enclosingRange(ranges: Range[]): Range[] {
  if (ranges.length === 0) return [];
  return [ranges.reduce((all, [from, to]) => [Math.min(all[0], from), Math.max(all[1], to)])];
}
