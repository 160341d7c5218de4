import type { Closing, Counts } from "../types.ts";

/** A closing, and the index of its last line. */
export type Found = Closing & { at: number };

/** How many lines a closing quotes at most. */
export const MAX_LINES = 6;

export interface ClosingReader {
  /** Found in any output that holds one of the tool's closings. Most output has none, and is never split into lines. */
  hint: RegExp;
  /** The lines have no colours, no prefix of a task runner and no white space at their ends. */
  read(lines: string[]): Found[];
}

/** Adds up the numbers that stand before any of some words, as in "2 failed, 1 error". */
export function countBefore(text: string, words: string): number {
  const wanted = words.split(" ");
  return [...text.matchAll(/\b(\d+) ([a-z]+)/g)].reduce(
    (sum, [, count, word = ""]) => sum + (wanted.includes(word) ? Number(count) : 0),
    0,
  );
}

/** `hasFailed` is for a failure that is no test's, such as a file that did not load. */
export function closeTests(tool: string, at: number, lines: string[], counts?: Counts, hasFailed = false): Found {
  const failed = hasFailed || (counts?.failed ?? 0) > 0;
  const isEmpty = !failed && !counts?.passed;
  return {
    tool,
    purpose: "tests",
    passed: !failed && !isEmpty,
    ...(counts && { counts }),
    lines,
    ...(isEmpty && { isEmpty }),
    at,
  };
}

/** Makes a reader for a tool whose closing is found from one line. */
export function readAtLines(
  hint: RegExp,
  pattern: RegExp,
  close: (match: RegExpExecArray, at: number, lines: string[]) => Found | undefined,
): ClosingReader {
  return {
    hint,
    read(lines) {
      const found: Found[] = [];
      lines.forEach((line, at) => {
        const match = pattern.exec(line);
        const closing = match && close(match, at, lines);
        if (closing) found.push(closing);
      });
      return found;
    },
  };
}

/** The lines near one line that match a pattern. */
export function listNear(lines: string[], at: number, before: number, after: number, pattern: RegExp): string[] {
  return lines.slice(Math.max(0, at - before), at + after + 1).filter((line) => pattern.test(line));
}

/** Joins the closings of one run's modules or projects. Those that ran no test count only if all are so. */
export function joinClosings(parts: Found[]): Found[] {
  const last = parts.at(-1);
  if (!last) return [];
  const sum = (key: keyof Counts): number => parts.reduce((total, { counts }) => total + (counts?.[key] ?? 0), 0);
  const counts = parts.some((part) => part.counts)
    ? { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped") }
    : undefined;
  const failures = parts.filter(({ passed, isEmpty }) => !passed && !isEmpty);
  const shown = [failures, parts.filter(({ passed }) => passed), parts].find((some) => some.length > 0) ?? [];
  return [
    closeTests(
      last.tool,
      last.at,
      shown.flatMap(({ lines }) => lines).slice(0, MAX_LINES),
      counts,
      failures.length > 0,
    ),
  ];
}
