import type { Closing, Counts, Purpose } from "../types.ts";

/** A closing, and the index of its last line. */
export type Found = Closing & { at: number };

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

/** A linter or a builder, whose lines each say that it passed or failed. */
export interface Verdicts {
  tool: string;
  purpose: Purpose;
  hint: RegExp;
  passed?: RegExp;
  failed?: RegExp;
  /** A line about one fault. It counts when no line that says `failed` follows. */
  fault?: RegExp;
}

export const MAX_LINES = 6;

export function readVerdicts({ tool, purpose, hint, passed, failed, fault }: Verdicts): ClosingReader {
  return {
    hint,
    read(lines) {
      const found: Found[] = [];
      let faults: Found | undefined;
      lines.forEach((line, at) => {
        if (failed?.test(line)) {
          found.push({ tool, purpose, passed: false, lines: [line], at });
          faults = undefined;
        } else if (passed?.test(line)) found.push({ tool, purpose, passed: true, lines: [line], at });
        else if (fault?.test(line)) {
          faults ??= { tool, purpose, passed: false, lines: [], isPartial: true, at };
          if (faults.lines.length < MAX_LINES) faults.lines.push(line);
        }
      });
      return faults ? [...found, faults] : found;
    },
  };
}
