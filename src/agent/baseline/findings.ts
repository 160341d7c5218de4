import { PATTERNS, type Pattern } from "./patterns.ts";
import type { Reading } from "./portion.ts";

export interface PatternFinding extends Pick<Pattern, "severity" | "description"> {
  file: string;
  line: number;
}

/** Longer lines are minified or generated. */
const MAX_WIDTH = 1000;

/** Matches in the lines that were shown, most severe first. */
export function findingsIn(readings: Reading[]): PatternFinding[] {
  return PATTERNS.flatMap((pattern) =>
    readings.filter(({ path }) => pattern.files.test(path)).flatMap((reading) => matchesOf(pattern, reading)),
  );
}

function matchesOf({ text, near, severity, description }: Pattern, reading: Reading): PatternFinding[] {
  const lines = reading.lines.slice(0, reading.shown);
  return lines.flatMap((line, index) => {
    if (line.length > MAX_WIDTH || near?.test(line) === false) return [];
    const match = text.exec(`${line}\n${lines[index + 1]?.slice(0, MAX_WIDTH) ?? ""}`);
    return match && match.index < line.length ? [{ file: reading.path, line: index + 1, severity, description }] : [];
  });
}
