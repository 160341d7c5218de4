import { PATTERNS, type Pattern } from "./patterns.ts";
import type { Portion } from "./portion.ts";

export interface BaselineFinding extends Pick<Pattern, "severity" | "description"> {
  file: string;
  /** Absent for a finding about the whole file. */
  line?: number;
  endLine?: number;
}

/** Longer lines are minified or generated. */
const MAX_WIDTH = 1000;

/** Matches in the lines that were shown, most severe first. */
export function matchPatterns(portions: Portion[]): BaselineFinding[] {
  return PATTERNS.flatMap((pattern) =>
    portions.filter(({ path }) => pattern.files.test(path)).flatMap((portion) => matchPattern(pattern, portion)),
  );
}

function matchPattern({ text, near, severity, description }: Pattern, portion: Portion): BaselineFinding[] {
  const lines = portion.lines.slice(0, portion.shown);
  return lines.flatMap((line, index) => {
    if (line.length > MAX_WIDTH || near?.test(line) === false) return [];
    const match = text.exec(`${line}\n${lines[index + 1]?.slice(0, MAX_WIDTH) ?? ""}`);
    return match && match.index < line.length ? [{ file: portion.path, line: index + 1, severity, description }] : [];
  });
}
