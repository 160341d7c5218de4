import { formatPlace } from "../../../input/words.ts";
import { distance, rangeLength } from "../../../seen/ranges.ts";
import type { Corpus } from "../../../seen/types.ts";
import { type PathResolver, withoutPaths } from "../paths.ts";
import type { Finding } from "../report/shape.ts";
import type { Defect, Place, Rules } from "../types.ts";
import { findRepeated } from "./repeats.ts";
import { openWording, type Wording } from "./wording.ts";

/** A finding, with its file looked up in the workspace. */
export interface Candidate extends Finding {
  /** The files that its name may mean. It can hit only with exactly one. */
  matches: string[];
  wording: Wording;
}

export type HitOutcome = "hit" | "near" | "miss";

export interface Assessment {
  outcome: "hit" | "near";
  place: Place;
  reason: string;
}

export function toCandidates(
  findings: Finding[],
  _defects: Defect[],
  paths: PathResolver,
  corpus: Corpus,
): Candidate[] {
  const located = findings.map((finding) => {
    const matches = paths.files(finding.file);
    const own = matches.length === 1 ? matches : [];
    return { finding, matches, path: own[0], text: withoutPaths(finding.description, paths, own) };
  });
  const repeated = findRepeated(located.map(({ finding, text }) => ({ file: finding.file, text })));
  return located.map(({ finding, matches, path, text }, at) => ({
    ...finding,
    matches,
    wording: openWording(text, path, corpus, repeated[at] ?? false),
  }));
}

export function defectPlaces(defect: Defect): Place[] {
  return [defect, ...defect.also];
}

/** Whether the finding's words would earn a hit, if it stood at the defect's place. */
export function couldHit(finding: Candidate, defect: Defect): boolean {
  return finding.wording.compare(defect, true).outcome === "hit";
}

/** What the rules make of a finding, for a defect at one place. */
export function outcomeAt(finding: Candidate, defect: Defect, place: Place, rules: Rules): HitOutcome {
  return isAt(finding, place, rules)
    ? finding.wording.compare(defect, isNarrow(finding, place, rules)).outcome
    : "miss";
}

/** The best outcome over the defect's places, with that place and the reason in words. Nothing for a miss. */
export function assess(finding: Candidate, defect: Defect, rules: Rules): Assessment | undefined {
  let near: Assessment | undefined;
  for (const place of defectPlaces(defect).filter((one) => isAt(finding, one, rules))) {
    const { outcome, because } = finding.wording.compare(defect, isNarrow(finding, place, rules));
    const where = finding.lines
      ? `is within ${rules.tolerance} lines of ${formatPlace(place.file, place.lines)}`
      : `names ${place.file}`;
    if (outcome === "hit") return { outcome, place, reason: `hits "${defect.id}": it ${where} and ${because}` };
    if (outcome === "near") near ??= { outcome, place, reason: `is near "${defect.id}": it ${where}, but ${because}` };
  }
  return near;
}

/** Why a finding is paired with no defect, in terms of the defect that it came nearest to. */
export function missReason(finding: Candidate, defects: Defect[], rules: Rules): string {
  const { file, matches } = finding;
  if (file === "") return "it names no file";
  if (matches.length === 0) return "its file is outside the workspace, or does not exist";
  if (matches.length > 1) return `${matches.length} files have this name, and it does not say which`;
  const rank = { hit: 0, near: 1, miss: 2 };
  const [nearest] = defects
    .flatMap((defect) => defectPlaces(defect).map((place) => ({ defect, place })))
    .filter(({ place }) => place.file === matches[0])
    .map(({ defect, place }) => ({
      defect,
      place,
      outcome: outcomeAt(finding, defect, place, rules),
      away: distanceTo(finding, place),
    }))
    .sort((a, b) => rank[a.outcome] - rank[b.outcome] || a.away - b.away);
  if (!nearest) return "no defect is planted in this file";
  const { defect, place, outcome, away } = nearest;
  const name = `"${defect.id}" (${formatPlace(place.file, place.lines)})`;
  if (away > rules.tolerance) return `it is ${away} lines from ${name}, and the tolerance is ${rules.tolerance}`;
  if (outcome !== "miss") return `another finding already ${outcome === "hit" ? "hits" : "hits or is near"} ${name}`;
  const narrow = isNarrow(finding, place, rules);
  const width = finding.lines ? `it spans ${countSpan(finding)} lines` : "it gives no lines";
  const { because } = finding.wording.compare(defect, narrow);
  return narrow ? `it is at ${name}, but ${because}` : `it may mean ${name}, but ${width}, and ${because}`;
}

function isAt(finding: Candidate, place: Place, rules: Rules): boolean {
  const { matches } = finding;
  return matches.length === 1 && matches[0] === place.file && distanceTo(finding, place) <= rules.tolerance;
}

function isNarrow(finding: Candidate, place: Place, { maxSpan }: Rules): boolean {
  return finding.lines !== undefined && countSpan(finding) <= Math.max(maxSpan, rangeLength(place.lines));
}

/** A finding that lists separate places is as wide as those places together. */
function countSpan({ lines, parts }: Finding): number {
  return (parts ?? (lines ? [lines] : [])).reduce((sum, part) => sum + rangeLength(part), 0);
}

/** Measured from the nearest part: a finding at lines 3 and 97 says nothing of line 50. */
function distanceTo({ lines, parts }: Finding, place: Place): number {
  return lines ? (parts ?? [lines]).reduce((least, part) => Math.min(least, distance(part, place.lines)), Infinity) : 0;
}
