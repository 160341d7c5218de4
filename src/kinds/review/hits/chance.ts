import { nonBlankLines, rangeLength } from "../../../seen/ranges.ts";
import type { ScopeFile } from "../../../seen/types.ts";
import { seededRandom } from "../../../stats/random.ts";
import type { Defect, Place, Rules } from "../types.ts";
import { maximumMatching } from "./pairing.ts";
import { type Candidate, couldHit, defectPlaces, outcomeAt } from "./rules.ts";

const ROUNDS = 2000;
/** Fixed, so that scoring again gives the same bytes. */
const SEED = 1;

/**
 * How many hits these findings would get by luck: the mean when each defect, keeping its size and keywords, is moved to
 * a random non-blank line of the scope.
 */
export function chanceHits(findings: Candidate[], defects: Defect[], scope: ScopeFile[], rules: Rules): number {
  if (findings.length === 0 || defects.length === 0) return 0;
  const named = new Set(findings.map(({ matches }) => matches[0]));
  // Only the lines of files with a finding are listed. A draw beyond them stands for another file, and hits nothing.
  const files = scope.filter(({ path }) => named.has(path));
  const lines = ([] as number[]).concat(...files.map(nonBlankLines));
  const fileOfLine = ([] as number[]).concat(...files.map((file, at) => nonBlankLines(file).map(() => at)));
  const total = scope.reduce((sum, file) => sum + nonBlankLines(file).length, 0);
  const placements = defects.flatMap((defect, index) => {
    const eligible = eligibleFindings(defect, findings, files);
    return defectPlaces(defect).map((place) => ({ defect, index, eligible, span: rangeLength(place.lines) }));
  });
  if (placements.every(({ eligible }) => eligible.length === 0)) return 0;

  const random = seededRandom(SEED);
  let hits = 0;
  for (let round = 0; round < ROUNDS; round++) {
    let options: Map<number, number[]> | undefined;
    for (const { defect, index, eligible, span } of placements) {
      const drawn = Math.floor(random() * total);
      const fileIndex = drawn < fileOfLine.length ? (fileOfLine[drawn] as number) : eligible.length;
      if (fileIndex >= eligible.length || !eligible[fileIndex]) continue;
      const place = placeAt(files[fileIndex] as ScopeFile, lines[drawn] as number, span);
      for (const at of eligible[fileIndex]) {
        if (outcomeAt(findings[at] as Candidate, defect, place, rules) !== "hit") continue;
        options ??= new Map();
        options.set(index, [...(options.get(index) ?? []), at]);
      }
    }
    if (options) hits += options.size === 1 ? 1 : maximumMatching([...options.values()]).size;
  }
  return hits / ROUNDS;
}

/** By file, the findings that could hit the defect if it lay there. Files with none are left out. */
function eligibleFindings(defect: Defect, findings: Candidate[], files: ScopeFile[]): (number[] | undefined)[] {
  const eligible: (number[] | undefined)[] = [];
  findings.forEach((finding, at) => {
    if (!couldHit(finding, defect)) return;
    const file = files.findIndex(({ path }) => path === finding.matches[0]);
    if (file >= 0) eligible[file] = [...(eligible[file] ?? []), at];
  });
  return eligible;
}

function placeAt(file: ScopeFile, line: number, span: number): Place {
  const last = Math.min(line + span - 1, file.lines.length);
  return { file: file.path, lines: [Math.max(1, last - span + 1), last] };
}
