import { distance, rangeLength } from "../../../seen/ranges.ts";
import type { FindingRuling } from "../../../store/rulings.ts";
import type { Defect, Rules } from "../types.ts";
import { maximumMatching } from "./pairing.ts";
import { assess, type Candidate, defectPlaces, type HitOutcome } from "./rules.ts";

/** The stored ruling on a finding and a defect. With no defect, it says whether the finding is a real fault. */
export type RulingLookup = (finding: Candidate, defect: Defect | null) => FindingRuling | undefined;

/** A finding at a defect's place, and what the rules and any ruling make of the two. */
export interface Pair {
  finding: Candidate;
  defect: Defect;
  outcome: HitOutcome;
  /** Set when a ruling decided the outcome. */
  ruling?: FindingRuling;
  /** Why, unless it is a miss by the rules. */
  reason?: string;
}

/** Every finding that stands at a defect's place, with that defect. The best pairs come first. */
export function listPairs(findings: Candidate[], defects: Defect[], rules: Rules, findRuling?: RulingLookup): Pair[] {
  const pairs = defects.flatMap((defect) =>
    findings.flatMap((finding): Pair | [] => {
      const assessed = assess(finding, defect, rules);
      // A finding with no lines may mean any defect of its file, so a person can accept it for one.
      const isInFile = !finding.lines && defectPlaces(defect).some(({ file }) => finding.matches.join() === file);
      if (!assessed && !isInFile && distanceToDefect(finding, defect) > rules.tolerance) return [];
      const ruling = findRuling?.(finding, defect);
      // Only a person can overturn a miss. Otherwise accepted words would hit when spread over a whole file.
      if (ruling && (assessed || ruling.by === "person")) {
        return { finding, defect, outcome: ruling.accepted ? "hit" : "miss", ruling, reason: explain(ruling, defect) };
      }
      return { finding, defect, outcome: assessed?.outcome ?? "miss", reason: assessed?.reason };
    }),
  );
  return pairs.sort((a, b) => authority(b) - authority(a) || looseness(a) - looseness(b));
}

/**
 * Chooses pairs in which no finding and no defect occurs twice: as many hits as can be, and then as many nears as the
 * hits leave room for.
 */
export function matchPairs(pairs: Pair[]): Pair[] {
  const hits = pairs.filter(({ outcome }) => outcome === "hit");
  const nears = pairs.filter(({ outcome }) => outcome === "near");
  // Where two defects want one finding, it goes to the one that a ruling names, or else to the one with no near.
  const hasNear = new Set(nears.map(({ defect }) => defect));
  hits.sort((a, b) => authority(b) - authority(a) || Number(hasNear.has(a.defect)) - Number(hasNear.has(b.defect)));
  const isHit = new Set(chooseOneToOne(hits).map(({ defect }) => defect));
  return chooseOneToOne([
    ...hits.filter(({ defect }) => isHit.has(defect)),
    ...nears.filter(({ defect }) => !isHit.has(defect)),
  ]);
}

/** A defect that comes earlier in `pairs` is never left out for a later one, though it may get another finding. */
function chooseOneToOne(pairs: Pair[]): Pair[] {
  const findings = [...new Set(pairs.map(({ finding }) => finding))];
  const byDefect = [...new Set(pairs.map(({ defect }) => defect))].map((defect) =>
    pairs.filter((pair) => pair.defect === defect),
  );
  const matching = maximumMatching(byDefect.map((own) => own.map(({ finding }) => findings.indexOf(finding))));
  return byDefect.flatMap((own, at) => own.filter(({ finding }) => matching.get(findings.indexOf(finding)) === at));
}

function authority({ ruling }: Pair): number {
  return ruling ? { person: 2, model: 1 }[ruling.by] : 0;
}

/** The nearest and narrowest finding is the one shown where several would do. */
function looseness({ finding, defect }: Pair): number {
  return Math.min(1e12, distanceToDefect(finding, defect) + (finding.lines ? rangeLength(finding.lines) / 100 : 0));
}

/** Infinite for a finding in another file, or with no lines. */
function distanceToDefect({ matches, lines, parts }: Candidate, defect: Defect): number {
  if (!lines || matches.length !== 1) return Infinity;
  return defectPlaces(defect)
    .filter(({ file }) => file === matches[0])
    .flatMap((place) => (parts ?? [lines]).map((part) => distance(part, place.lines)))
    .reduce((least, away) => Math.min(least, away), Infinity);
}

function explain({ by, accepted, model }: FindingRuling, { id }: Defect): string {
  const who = by === "person" ? "a person" : `a model (${model})`;
  return accepted ? `hits "${id}": ${who} ruled that it describes this fault` : `${who} ruled that it is not "${id}"`;
}
