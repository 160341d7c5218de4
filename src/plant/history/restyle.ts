// Old code in an old style would stand out in today's file, so it takes on today's indentation, quotes and semicolons.
import { listStatements, type Outline, type Span } from "./outline.ts";

/** Replaces a span of a text. */
export interface TextEdit extends Span {
  replace: string;
}

/** One offset in each of two versions, at which they hold the same code. */
export interface Anchor {
  fixed: Outline;
  fixedOffset: number;
  todayOffset: number;
}

const SIMPLE_STATEMENT = /^(?:(?:expression|return|throw|break|continue)_statement|(?:lexical|variable)_declaration)$/;

/** The text of a span of `old`, as it would be written in `today`. If `isWholeLines`, its first line is indented too. */
export function restyle(old: Outline, span: Span, today: Outline, anchor: Anchor, isWholeLines: boolean): string {
  const edits = today.code.language.syntax.checksTypes
    ? []
    : [...changeQuotes(old, today), ...changeSemicolons(old, today)];
  const inside = [...edits, ...dropComments(old)].filter(
    ({ start, end }) => start > span.start - (end - start) && end <= span.end,
  );
  const text = applyEdits(old.code.text.slice(0, span.end), inside).slice(span.start);
  const [oldUnit, todayUnit] = [findIndentUnit(old), findIndentUnit(today)];
  const shift = countLevels(today, anchor.todayOffset) - countLevels(anchor.fixed, anchor.fixedOffset);
  return text.replace(isWholeLines ? /^[ \t]*(?=\S)/gm : /(?<=\n)[ \t]*(?=\S|$)/g, (indent) => {
    const levels = Math.max(0, Math.floor(indent.length / oldUnit.length) + shift);
    return todayUnit.repeat(levels) + " ".repeat(indent.length % oldUnit.length);
  });
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce((result, { start, end, replace }) => result.slice(0, start) + replace + result.slice(end), text);
}

export function findLineStart(text: string, offset: number): number {
  return offset <= 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset just past the line's ending. */
export function findLineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** A comment that only the planted code has would point at the defect. Docstrings stay, as a body may need one. */
function dropComments({ comments, code: { text } }: Outline): TextEdit[] {
  return comments.flatMap(({ start, end }) => {
    const words = text.slice(start, end).trimEnd();
    const lead = text.slice(findLineStart(text, start), start);
    const [stop, lineEnd] = [start + words.length, findLineEnd(text, start + words.length)];
    if (/^\w*["']/.test(words) || text.slice(stop, lineEnd).trim() !== "") return [];
    const from = start - (lead.length - lead.trimEnd().length);
    return { start: from, end: lead.trim() === "" ? lineEnd : stop, replace: "" };
  });
}

function changeQuotes(old: Outline, today: Outline): TextEdit[] {
  const listStrings = ({ tokens }: Outline): Span[] => tokens.filter(({ key }) => /^"[^"'\n]*"$/.test(key));
  const quote = findCommonest(listStrings(today).map(({ start }) => today.code.text.charAt(start)));
  if (!quote) return [];
  return listStrings(old).map(({ start, end }) => ({
    start,
    end,
    replace: quote + old.code.text.slice(start + 1, end - 1) + quote,
  }));
}

function changeSemicolons(old: Outline, today: Outline): TextEdit[] {
  const listEnds = ({ top }: Outline): number[] =>
    listStatements(top).flatMap(({ kind, end }) => (SIMPLE_STATEMENT.test(kind) ? end : []));
  const usesThem = findCommonest(listEnds(today).map((end) => today.code.text[end - 1] === ";"));
  return listEnds(old).flatMap((end) => {
    const hasOne = old.code.text[end - 1] === ";";
    if (usesThem === undefined || usesThem === hasOne) return [];
    return hasOne ? { start: end - 1, end, replace: "" } : { start: end, end, replace: ";" };
  });
}

function countLevels(outline: Outline, offset: number): number {
  return Math.floor(readIndent(outline.code.text, offset).length / findIndentUnit(outline).length);
}

/** What the file's blocks are most often indented by. */
function findIndentUnit({ top, code: { text } }: Outline): string {
  const steps = listStatements(top).flatMap(({ start, blocks }) => {
    const first = blocks[0]?.statements[0];
    return (first && readIndent(text, first.start).slice(readIndent(text, start).length)) || [];
  });
  return findCommonest(steps) ?? " ";
}

function readIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(findLineStart(text, offset), findLineEnd(text, offset)))?.[0] ?? "";
}

function findCommonest<T>(values: T[]): T | undefined {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
