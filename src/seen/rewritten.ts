import { countEach } from "../input/group.ts";
import { normaliseSpacing } from "./corpus.ts";
import { isBlank, unseenRanges } from "./ranges.ts";
import type { Range, ScopeFile } from "./types.ts";

/** A fix may replace this many lines of a file with text that looks nothing like them. */
const MAX_REPLACED = 5;
/** The share of a line's words that must be shown for the line to be recognised in another form. */
const MIN_SHARE = 2 / 3;
const WORD = /[\p{L}\p{N}_]+/gu;
const SYMBOL = /[!-/:-@[-^`{-~]/g;

/**
 * How many unseen lines of a file are accounted for by `shown`, the lines that were shown in their place. A line that
 * was reformatted or lightly edited counts, and so do a few that were replaced. A line that was deleted does not.
 */
export function countRewritten(file: ScopeFile, seen: Range[], shown: string[]): number {
  if (shown.length === 0) return 0;
  const unseen = linesIn(file, unseenRanges(file, seen));
  const frequency = countEach(file.lines.flatMap(listTokens));
  const available = countEach(shown.flatMap((line) => [...listWords(line), ...(line.match(SYMBOL) ?? [])]));
  // Rare words weigh most, or any code in the same language would pass for the file.
  const weigh = (tokens: string[]): number => tokens.reduce((sum, token) => sum + 1 / (frequency.get(token) ?? 1), 0);
  let recognised = 0;
  for (const tokens of unseen.map(listTokens)) {
    const found = tokens.filter((token) => (available.get(token) ?? 0) > 0);
    if (weigh(found) < MIN_SHARE * weigh(tokens)) continue;
    for (const token of found) takeOne(available, token);
    recognised++;
  }
  const kept = linesIn(file, seen).length + recognised;
  const replaced = Math.min(MAX_REPLACED, kept, unseen.length - recognised, shown.length - recognised);
  return recognised + Math.max(0, replaced);
}

/** The non-blank lines of a file that lie in the ranges. */
export function linesIn({ lines }: ScopeFile, ranges: Range[]): string[] {
  return ranges.flatMap(([first, last]) => lines.slice(first - 1, last)).filter((line) => !isBlank(line));
}

/** Removes one copy from `lines` for each line of `less`. */
export function subtractLines(lines: string[], less: string[]): string[] {
  const copies = countEach(less.map(normaliseSpacing));
  return lines.filter((line) => !takeOne(copies, normaliseSpacing(line)));
}

/** The words of a line, or its symbols if it has none. */
function listTokens(line: string): string[] {
  const words = listWords(line);
  return words.length > 0 ? words : (line.match(SYMBOL) ?? []);
}

function listWords(line: string): string[] {
  return line.toLowerCase().match(WORD) ?? [];
}

function takeOne(counts: Map<string, number>, item: string): boolean {
  const count = counts.get(item) ?? 0;
  if (count > 0) counts.set(item, count - 1);
  return count > 0;
}
