import { lowerBound } from "./corpus.ts";
import type { Range, ScopeFile } from "./types.ts";

/** The stretches that were to be read and were never shown. Each starts and ends on a non-blank line. */
export function unseenRanges(file: ScopeFile, seen: Range[]): Range[] {
  const { length } = file.lines;
  return subtractRanges(file.change?.added ?? [[1, length]], seen, length).flatMap(([from, to]): Range[] => {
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

/** How many of the file's lines to read lie in the ranges, which must not overlap. */
export function countLines(file: ScopeFile, ranges: Range[]): number {
  const numbers = linesToRead(file);
  let count = 0;
  for (const [from, to] of ranges) count += Math.max(0, lowerBound(numbers, to + 1) - lowerBound(numbers, from));
  return count;
}

const linesToReadCache = new WeakMap<ScopeFile, number[]>();

/**
 * The numbers of the non-blank lines, ascending. In a pull request, only those that it adds or changes. Cached, since
 * all attempts on a variant share its files.
 */
export function linesToRead(file: ScopeFile): number[] {
  let numbers = linesToReadCache.get(file);
  if (!numbers) {
    numbers = [];
    for (const [first, last] of file.change?.added ?? [[1, file.lines.length] satisfies Range]) {
      for (let number = first; number <= last; number++) if (!isBlank(file.lines[number - 1])) numbers.push(number);
    }
    linesToReadCache.set(file, numbers);
  }
  return numbers;
}

/** Whether a pull request only removes text from this file. What is to be read is then the removed lines. */
export function onlyLosesLines(file: ScopeFile): boolean {
  return file.change !== undefined && linesToRead(file).length === 0;
}

/** 0 for ranges that overlap, 1 for neighbours. */
export function distance(a: Range, b: Range): number {
  return Math.max(0, a[0] - b[1], b[0] - a[1]);
}

/** "41-60", or "41" for one line. */
export function formatRange([from, to]: Range): string {
  return from === to ? `${from}` : `${from}-${to}`;
}

export function rangeLength([from, to]: Range): number {
  return to - from + 1;
}

export function isBlank(line: string | undefined): boolean {
  return line === undefined || line.trim() === "";
}
