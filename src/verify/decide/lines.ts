import type { Target } from "../target.ts";
import type { Trace } from "../trace.ts";

/** Lines that no runtime reports: blanks, comments, and bare brackets and keywords. */
const NOT_EXECUTABLE = /^(?:#|\/\/|\/\*|\*|@|$)|^(?:[\s(){}[\];,:]|else|try|finally)*$/;

/**
 * How many of a target's changed lines hold code, and how many of those ran. A call counts as running its first line.
 */
export function executedLines(target: Target, traces: Trace[]): { changedLines: number; executedLines: number } {
  const ran = new Set(
    traces.flatMap(({ events }) => events.flatMap((event) => (event.type === "lines" ? event.lines : []))),
  );
  const code = codeLines(target);
  if (traces.length > 0 && code[0] !== undefined) ran.add(code[0]);
  const changed = target.changedLines.filter((line) => ran.has(line) || code.includes(line));
  return { changedLines: changed.length, executedLines: changed.filter((line) => ran.has(line)).length };
}

function codeLines({ source, lines: [first], language }: Target): number[] {
  let inTripleQuotes = false;
  return source.split("\n").flatMap((line, index) => {
    const text = line.trim();
    const isText = inTripleQuotes || (language === "python" && /^[rb]?(?:"""|''')/.test(text));
    if (language === "python" && text.split(/"""|'''/).length % 2 === 0) inTripleQuotes = !inTripleQuotes;
    return isText || NOT_EXECUTABLE.test(text) ? [] : [first + index];
  });
}
