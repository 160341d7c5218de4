import type { Target } from "../target.ts";
import type { Trace } from "../trace.ts";
import { readRanLines } from "./ran-lines.ts";

/** Lines that no runtime reports: blanks, comments, and bare brackets and keywords. */
const NOT_EXECUTABLE = /^(?:#|\/\/|\/\*|\*|@|$|(?:case\b.*|default):\s*\{?$)|^(?:[\s(){}[\];,:]|else|try|finally)*$/;

/** A target's changed lines that hold code, and which of those ran. */
export interface LineCoverage {
  changed: number[];
  /** Those that completed in some run, though the run may have failed later. */
  executed: number[];
  /** Those that did not run and had to. A line that only refuses an input need not, so long as some other line ran. */
  missing: number[];
  /** Those of `missing` that were reached, and failed each time. */
  failed: number[];
}

/** A call counts as running the target's first line. */
export function measureLines(target: Target, traces: Trace[]): LineCoverage {
  const runs = traces.map((trace) => readRanLines(target, trace));
  const started = new Set(runs.flatMap((run) => run.started));
  const ran = new Set(runs.flatMap((run) => run.completed));
  const code = listCodeLines(target);
  if (traces.length > 0 && code[0] !== undefined) ran.add(code[0]);
  const changed = target.changedLines.filter((line) => started.has(line) || code.includes(line));
  const executed = changed.filter((line) => ran.has(line));
  const skipped = changed.filter((line) => !ran.has(line));
  const missing = executed.length === 0 ? skipped : skipped.filter((line) => !target.refusalLines?.includes(line));
  return { changed, executed, missing, failed: missing.filter((line) => started.has(line)) };
}

function listCodeLines({ source, lines: [first], language }: Target): number[] {
  let inTripleQuotes = false;
  return source.split("\n").flatMap((line, index) => {
    const text = line.trim();
    const isText = inTripleQuotes || (language === "python" && /^[rb]?(?:"""|''')/.test(text));
    if (language === "python" && text.split(/"""|'''/).length % 2 === 0) inTripleQuotes = !inTripleQuotes;
    return isText || NOT_EXECUTABLE.test(text) ? [] : [first + index];
  });
}
