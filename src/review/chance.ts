import { seededRandom } from "../stats/random.ts";
import { type Candidate, fits, maximumMatching, placesOf } from "./hits.ts";
import { isBlank, spanOf } from "./ranges.ts";
import type { Defect, Place, Rules, ScopeFile } from "./types.ts";

const ROUNDS = 2000;
/** Fixed, so that scoring again gives the same bytes. */
const SEED = 1;

/** The mean hits of these findings when each defect, with its size and keywords, starts on a random non-blank line. */
export function chanceHits(findings: Candidate[], defects: Defect[], scope: ScopeFile[], rules: Rules): number {
  if (findings.length === 0 || defects.length === 0) return 0;
  const named = new Set(findings.map(({ matches }) => matches[0]));
  // Only lines of files with a finding are listed: a draw past them hits nothing.
  const starts: { file: ScopeFile; line: number }[] = [];
  let total = 0;
  for (const file of scope) {
    for (const [index, text] of file.lines.entries()) {
      if (isBlank(text)) continue;
      total++;
      if (named.has(file.path)) starts.push({ file, line: index + 1 });
    }
  }
  const random = seededRandom(SEED);
  const move = ({ lines }: Place): Place[] => {
    const start = starts[Math.floor(random() * total)];
    if (!start) return [];
    const last = Math.min(start.line + spanOf(lines) - 1, start.file.lines.length);
    return [{ file: start.file.path, lines: [Math.max(1, last - spanOf(lines) + 1), last] }];
  };
  let hits = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const options = defects.map((defect) =>
      placesOf(defect)
        .flatMap(move)
        .flatMap((place) => [...findings.keys()].filter((at) => fits(findings[at] as Candidate, defect, place, rules))),
    );
    hits += maximumMatching(options).size;
  }
  return hits / ROUNDS;
}
