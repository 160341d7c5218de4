import { distance, rangeLength } from "../../../seen/ranges.ts";
import type { Corpus } from "../../../seen/types.ts";
import { type PathResolver, withoutPaths } from "../paths.ts";
import type { Finding } from "../report/shape.ts";
import type { Defect, Place, Rules } from "../types.ts";

/** A finding, with its file looked up in the workspace and its text searched for the defects' keywords. */
export interface Candidate extends Finding {
  /** The files that its name may mean. It can hit only with exactly one. */
  matches: string[];
  /** The defects that have a keyword in the finding's text, each with that keyword. */
  keywords: Map<Defect, string>;
}

export type HitOutcome = "hit" | "near" | "miss";

export interface Assessment {
  outcome: "hit" | "near";
  place: Place;
  reason: string;
}

const normalizedKeywords = new WeakMap<Defect, string[]>();

export function toCandidates(
  findings: Finding[],
  defects: Defect[],
  paths: PathResolver,
  _corpus: Corpus,
): Candidate[] {
  return findings.map((finding) => toCandidate(finding, defects, paths));
}

function toCandidate(finding: Finding, defects: Defect[], paths: PathResolver): Candidate {
  const matches = paths.files(finding.file);
  const text = normalize(withoutPaths(finding.description, paths, matches.length === 1 ? matches : []));
  const keywords = new Map<Defect, string>();
  for (const defect of defects) {
    const words = normalizedKeywords.get(defect) ?? defect.keywords.map(normalize);
    normalizedKeywords.set(defect, words);
    const keyword = defect.keywords[words.findIndex((word) => text.includes(word))];
    if (keyword !== undefined) keywords.set(defect, keyword);
  }
  return { ...finding, matches, keywords };
}

export function defectPlaces(defect: Defect): Place[] {
  return [defect, ...defect.also];
}

/** Whether the finding's words would earn a hit, if it stood at the defect's place. */
export function couldHit(finding: Candidate, defect: Defect): boolean {
  return defect.keywords.length === 0 || finding.keywords.has(defect);
}

/** What the rules make of a finding, for a defect at one place. */
export function outcomeAt(finding: Candidate, defect: Defect, place: Place, rules: Rules): HitOutcome {
  const obstacle = findObstacle(finding, defect, place, rules);
  if (obstacle === undefined) return "hit";
  return obstacle === "keyword" && finding.lines && rangeLength(finding.lines) <= rules.maxSpan ? "near" : "miss";
}

/** The best outcome over the defect's places, with that place and the reason in words. Nothing for a miss. */
export function assess(finding: Candidate, defect: Defect, rules: Rules): Assessment | undefined {
  const outcomes = defectPlaces(defect).map((place) => ({ place, outcome: outcomeAt(finding, defect, place, rules) }));
  const { place, outcome } =
    outcomes.find((one) => one.outcome === "hit") ?? outcomes.find((one) => one.outcome === "near") ?? {};
  if (!place || !outcome || outcome === "miss") return undefined;
  const where = finding.lines ? `is within ${rules.tolerance} lines of ${formatPlace(place)}` : `names ${place.file}`;
  const keyword = finding.keywords.get(defect);
  const reason =
    outcome === "hit"
      ? `hits "${defect.id}": it ${where}${keyword === undefined ? "" : ` and holds the keyword "${keyword}"`}`
      : `is near "${defect.id}": it ${where}, but the rules cannot tell that it describes this fault`;
  return { outcome, place, reason };
}

/** Why a finding hit nothing, in terms of the defect that it came nearest to hitting. */
export function missReason(finding: Candidate, defects: Defect[], rules: Rules): string {
  const { file, matches, lines } = finding;
  if (file === "") return "it names no file";
  if (matches.length === 0) return "its file is outside the workspace, or does not exist";
  if (matches.length > 1) return `${matches.length} files have this name, and it does not say which`;
  const [nearest] = defects
    .flatMap((defect) => defectPlaces(defect).map((place) => ({ defect, place })))
    .filter(({ place }) => place.file === matches[0])
    .map((pair) => ({
      ...pair,
      obstacle: findObstacle(finding, pair.defect, pair.place, rules),
      away: distanceTo(finding, pair.place),
    }))
    .sort((a, b) => Number(!!a.obstacle) - Number(!!b.obstacle) || a.away - b.away);
  if (!nearest) return "no defect is planted in this file";
  const { defect, place, obstacle, away } = nearest;
  const name = `"${defect.id}" (${formatPlace(place)})`;
  if (obstacle === "place") return `it is ${away} lines from ${name}, and the tolerance is ${rules.tolerance}`;
  if (obstacle === "keyword") return `it holds no keyword of ${name}: ${defect.keywords.join(", ")}`;
  if (obstacle === undefined) return `another finding already hits ${name}`;
  if (!lines) return `it gives no lines, which ${name} needs since it has no keywords`;
  return `it spans ${rangeLength(lines)} lines, and ${name} allows ${Math.max(rules.maxSpan, rangeLength(place.lines))}`;
}

/** The first rule that keeps a finding from hitting a defect at this place, if any does. */
function findObstacle(finding: Candidate, defect: Defect, place: Place, rules: Rules) {
  const { matches, lines } = finding;
  if (matches.length !== 1 || matches[0] !== place.file) return "place";
  if (distanceTo(finding, place) > rules.tolerance) return "place";
  if (defect.keywords.length > 0) return finding.keywords.has(defect) ? undefined : "keyword";
  return lines && rangeLength(lines) <= Math.max(rules.maxSpan, rangeLength(place.lines)) ? undefined : "span";
}

/** Measured from the nearest part: a finding at lines 3 and 97 says nothing of line 50. */
function distanceTo({ lines, parts }: Finding, place: Place): number {
  return lines ? (parts ?? [lines]).reduce((least, part) => Math.min(least, distance(part, place.lines)), Infinity) : 0;
}

function formatPlace({ file, lines: [from, to] }: Place): string {
  return `${file}:${from}${to > from ? `-${to}` : ""}`;
}

function normalize(text: string): string {
  return text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
}
