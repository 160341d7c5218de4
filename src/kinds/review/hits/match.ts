import { distance, rangeLength } from "../../../seen/ranges.ts";
import type { Defect, Rules } from "../types.ts";
import { maximumMatching } from "./pairing.ts";
import { assess, type Candidate, defectPlaces } from "./rules.ts";

/** Pairs findings with defects one to one, for the most hits. Maps a finding's index to its defect's. */
export function matchFindings(findings: Candidate[], defects: Defect[], rules: Rules): Map<number, number> {
  const options = defects.map((defect) => {
    const places = defectPlaces(defect);
    // The nearest and narrowest goes first, so that it is the one shown where several would do.
    const cost = (index: number): number => {
      const lines = findings[index]?.lines;
      return lines ? Math.min(...places.map((place) => distance(lines, place.lines))) + rangeLength(lines) / 100 : 1e12;
    };
    return findings
      .flatMap((finding, index) => (assess(finding, defect, rules)?.outcome === "hit" ? index : []))
      .sort((a, b) => cost(a) - cost(b));
  });
  return maximumMatching(options);
}
