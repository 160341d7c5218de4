import { lowerBound } from "./corpus.ts";
import type { Range, ScopeFile } from "./types.ts";

/** The stretches of a file that were never shown. Each starts and ends on a non-blank line. */
export function unseenRanges(file: ScopeFile, seen: Range[]): Range[] {
  return invertRanges(seen, file.lines.length).flatMap(([from, to]): Range[] => {
    let first = from;
    let last = to;
    while (first <= last && isBlank(file.lines[first - 1])) first++;
    while (first <= last && isBlank(file.lines[last - 1])) last--;
    return first <= last ? [[first, last]] : [];
  });
}

/** Sorted, with ranges that overlap or adjoin made one. */
export function mergeRanges(ranges: Range[]): Range[] {
  const merged: Range[] = [];
  for (const [from, to] of ranges.length < 2 ? ranges : ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged;
}

/** The lines from 1 to `last` that are in none of the ranges. */
export function invertRanges(ranges: Range[], last: number): Range[] {
  const rest: Range[] = [];
  let next = 1;
  for (const [from, to] of mergeRanges(ranges)) {
    if (from > last) break;
    if (from > next) rest.push([next, from - 1]);
    next = to + 1;
  }
  if (next <= last) rest.push([next, last]);
  return rest;
}

/** The lines up to `last` that are in `ranges` and not in `less`. */
export function subtractRanges(ranges: Range[], less: Range[], last: number): Range[] {
  if (ranges.length === 0) return [];
  return invertRanges([...invertRanges(ranges, last), ...less], last);
}

/** How many non-blank lines of the file lie in the ranges, which must not overlap. */
export function countLines(file: ScopeFile, ranges: Range[]): number {
  const numbers = nonBlankLines(file);
  let count = 0;
  for (const [from, to] of ranges) count += Math.max(0, lowerBound(numbers, to + 1) - lowerBound(numbers, from));
  return count;
}

const nonBlankCache = new WeakMap<ScopeFile, number[]>();

/** The numbers of the non-blank lines, ascending. Cached, since all attempts on a variant share its files. */
export function nonBlankLines(file: ScopeFile): number[] {
  let numbers = nonBlankCache.get(file);
  if (!numbers) {
    numbers = file.lines.map((line, at) => (isBlank(line) ? 0 : at + 1)).filter((number) => number > 0);
    nonBlankCache.set(file, numbers);
  }
  return numbers;
}

/** 0 for ranges that overlap, 1 for neighbours. */
export function distance(a: Range, b: Range): number {
  return Math.max(0, a[0] - b[1], b[0] - a[1]);
}

export function rangeLength([from, to]: Range): number {
  return to - from + 1;
}

export function isBlank(line: string | undefined): boolean {
  return line === undefined || line.trim() === "";
}
