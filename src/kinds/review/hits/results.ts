import type { FindingRuling } from "../../../store/rulings.ts";
import type { Defect, Rules } from "../types.ts";
import { listPairs, matchPairs, type Pair, type RulingLookup } from "./match.ts";
import { type Candidate, missReason } from "./rules.ts";

/** What became of one finding. */
export interface FindingResult {
  finding: Candidate;
  /** A pair for each planted defect at whose place it stands. */
  pairs: Pair[];
  /** The hit or the near that it counts as. */
  matched?: Pair;
  /** Its nears with defects that nothing hits, `matched` or not. Accepting one of them would add a hit. */
  unsettled: Pair[];
  /** The defect that it reports although this variant leaves that out. */
  absent?: Defect;
  ruling?: FindingRuling;
  reason: string;
}

/** Applies the rules and the stored rulings to an attempt's findings. */
export function matchFindings(
  findings: Candidate[],
  defects: Defect[],
  rules: Rules,
  findRuling?: RulingLookup,
): FindingResult[] {
  const planted = defects.filter((defect) => defect.planted);
  const allPairs = listPairs(findings, planted, rules, findRuling);
  const chosen = matchPairs(allPairs);
  const hits = chosen.filter(({ outcome }) => outcome === "hit");
  // A finding that hit a planted defect is not also counted as reporting an absent one nearby.
  const spare = findings.filter((finding) => !hits.some((hit) => hit.finding === finding));
  const leftOut = defects.filter((defect) => !defect.planted);
  const absentHits = matchPairs(
    listPairs(spare, leftOut, rules, findRuling).filter(({ outcome }) => outcome === "hit"),
  );
  return findings.map((finding) => {
    const isOwn = (pair: Pair): boolean => pair.finding === finding;
    const pairs = allPairs.filter(isOwn);
    const matched = chosen.find(isOwn);
    const unsettled = pairs.filter(
      (pair) => pair.outcome === "near" && !hits.some((hit) => hit.defect === pair.defect || isOwn(hit)),
    );
    const decisive = matched ?? unsettled[0] ?? pairs.find(({ outcome, ruling }) => ruling || outcome !== "miss");
    const ruling = pairs.length > 0 ? decisive?.ruling : findRuling?.(finding, null);
    const reason = decisive
      ? explainPair(decisive, chosen)
      : ruling
        ? `a person ruled that it is ${ruling.accepted ? "a real fault, which the key lacks" : "no fault"}`
        : undefined;
    const absent = absentHits.find(isOwn)?.defect;
    return {
      finding,
      pairs,
      matched,
      unsettled,
      absent,
      ruling,
      reason: reason ?? missReason(finding, planted, rules),
    };
  });
}

function explainPair(pair: Pair, chosen: Pair[]): string | undefined {
  const rival = pair.outcome === "miss" ? undefined : chosen.find(({ defect }) => defect === pair.defect);
  if (!rival || rival === pair) return pair.reason;
  return `another finding ${rival.outcome === "hit" ? "already hits" : "is already near"} "${pair.defect.id}"`;
}
