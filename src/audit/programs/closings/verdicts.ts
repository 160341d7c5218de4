import type { Purpose } from "../types.ts";
import { type ClosingReader, type Found, MAX_LINES } from "./reader.ts";

/** A linter or a builder, whose lines each say that it passed or failed. */
export interface Verdicts {
  tool: string;
  purpose: Purpose;
  hint: RegExp;
  passed?: RegExp;
  failed?: RegExp;
  /** It says that the run failed, and replaces a pass just before it. */
  overrules?: RegExp;
  /** Likewise, but other tools print it too, so it counts only just after a pass. */
  overrulesPass?: RegExp;
  /** A line about one fault. It counts when no summary follows. */
  fault?: RegExp;
}

/** In lines. */
const JUST_BEFORE = 6;

export function readVerdicts({
  tool,
  purpose,
  hint,
  passed,
  failed,
  overrules,
  overrulesPass,
  fault,
}: Verdicts): ClosingReader {
  return {
    hint,
    read(lines) {
      const found: Found[] = [];
      let faults: Found | undefined;
      lines.forEach((line, at) => {
        const last = found.at(-1);
        if (last && at - last.at <= JUST_BEFORE && (overrules?.test(line) || overrulesPass?.test(line))) {
          found[found.length - 1] = { ...last, passed: false, lines: [...last.lines, line].slice(0, MAX_LINES), at };
        } else if (passed?.test(line) || failed?.test(line) || overrules?.test(line)) {
          found.push({ tool, purpose, passed: passed?.test(line) ?? false, lines: [line], at });
          faults = undefined;
        } else if (fault?.test(line)) {
          faults ??= { tool, purpose, passed: false, lines: [], isPartial: true, at };
          if (faults.lines.length < MAX_LINES) faults.lines.push(line);
        }
      });
      return faults ? [...found, faults] : found;
    },
  };
}
