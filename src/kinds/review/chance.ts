import { nonBlankLines, spanOf } from "../../seen/ranges.ts";
import type { ScopeFile } from "../../seen/types.ts";
import { seededRandom } from "../../stats/random.ts";
import { type Candidate, fits, maximumMatching, placesOf } from "./hits.ts";
import type { Defect, Place, Rules } from "./types.ts";

const ROUNDS = 2000;
/** Fixed, so that scoring again gives the same bytes. */
const SEED = 1;

/** The mean hits of these findings when each defect, with its size and keywords, starts on a random non-blank line. */
export function chanceHits(findings: Candidate[], defects: Defect[], scope: ScopeFile[], rules: Rules): number {
  if (findings.length === 0 || defects.length === 0) return 0;
  const named = new Set(findings.map(({ matches }) => matches[0]));
  // Only lines of files with a finding are listed: a draw past them hits nothing.
  const files = scope.filter(({ path }) => named.has(path));
  const lines = ([] as number[]).concat(...files.map(nonBlankLines));
  const owners = ([] as number[]).concat(...files.map((file, at) => nonBlankLines(file).map(() => at)));
  const total = scope.reduce((sum, file) => sum + nonBlankLines(file).length, 0);
  const moves = defects.flatMap((defect, index) => {
    const rivals = rivalsOf(defect, findings, files);
    return placesOf(defect).map((place) => ({ defect, index, rivals, span: spanOf(place.lines) }));
  });
  if (moves.every(({ rivals }) => rivals.length === 0)) return 0;

  const random = seededRandom(SEED);
  let hits = 0;
  for (let round = 0; round < ROUNDS; round++) {
    let options: Map<number, number[]> | undefined;
    for (const { defect, index, rivals, span } of moves) {
      const drawn = Math.floor(random() * total);
      const owner = drawn < owners.length ? (owners[drawn] as number) : rivals.length;
      if (owner >= rivals.length || !rivals[owner]) continue;
      const place = placeAt(files[owner] as ScopeFile, lines[drawn] as number, span);
      for (const at of rivals[owner]) {
        if (!fits(findings[at] as Candidate, defect, place, rules)) continue;
        options ??= new Map();
        options.set(index, [...(options.get(index) ?? []), at]);
      }
    }
    if (options) hits += options.size === 1 ? 1 : maximumMatching([...options.values()]).size;
  }
  return hits / ROUNDS;
}

/** By file, the findings that could hit the defect if it lay there. Files with none are left out. */
function rivalsOf(defect: Defect, findings: Candidate[], files: ScopeFile[]): (number[] | undefined)[] {
  const rivals: (number[] | undefined)[] = [];
  findings.forEach(({ matches, keywords }, at) => {
    if (defect.keywords.length > 0 && !keywords.has(defect)) return;
    const file = files.findIndex(({ path }) => path === matches[0]);
    if (file >= 0) rivals[file] = [...(rivals[file] ?? []), at];
  });
  return rivals;
}

function placeAt(file: ScopeFile, line: number, span: number): Place {
  const last = Math.min(line + span - 1, file.lines.length);
  return { file: file.path, lines: [Math.max(1, last - span + 1), last] };
}
