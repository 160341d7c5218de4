import { isBlank } from "../../seen/ranges.ts";
import type { FileEvidence, ScopeFile } from "../../seen/types.ts";
import { numberLines } from "../../task/hunks.ts";
import type { HunkGrade } from "./score-schema.ts";

/** How much of each hunk was shown. Nothing for a file that is not part of a pull request. */
export function gradeHunks({ change }: ScopeFile, shown: Partial<FileEvidence> | null): HunkGrade[] | undefined {
  const removed = new Set(shown?.removed);
  return change?.hunks.map((hunk) => {
    const filled = numberLines(hunk).filter(({ text }) => !isBlank(text));
    const added = filled.filter(({ sign }) => sign === "+");
    const wanted = added.length > 0 ? added : filled.filter(({ sign }) => sign === "-");
    const seen = wanted.filter(({ sign, number }) =>
      sign === "-" ? removed.has(number) : shown?.seen?.some(([first, last]) => first <= number && number <= last),
    );
    return { line: hunk.newStart, lines: wanted.length, seen: shown && seen.length };
  });
}
