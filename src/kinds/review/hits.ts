import { distance, spanOf } from "../../seen/ranges.ts";
import { type Paths, withoutPaths } from "./paths.ts";
import type { Finding } from "./report/shape.ts";
import type { Defect, Place, Rules } from "./types.ts";

/** A finding set against the workspace and the key. */
export interface Candidate extends Finding {
  /** The files that its name may mean. It can hit only with exactly one. */
  matches: string[];
  /** For each defect of which its text holds a keyword, that keyword. */
  keywords: Map<Defect, string>;
}

const foldedKeywords = new WeakMap<Defect, string[]>();

export function candidateOf(finding: Finding, defects: Defect[], paths: Paths): Candidate {
  const matches = paths.files(finding.file);
  const text = folded(withoutPaths(finding.description, paths, matches.length === 1 ? matches : []));
  const keywords = new Map<Defect, string>();
  for (const defect of defects) {
    const words = foldedKeywords.get(defect) ?? defect.keywords.map(folded);
    foldedKeywords.set(defect, words);
    const keyword = defect.keywords[words.findIndex((word) => text.includes(word))];
    if (keyword !== undefined) keywords.set(defect, keyword);
  }
  return { ...finding, matches, keywords };
}

/** For each finding that hits, by index, the index of its defect. */
export function pairUp(findings: Candidate[], defects: Defect[], rules: Rules): Map<number, number> {
  const options = defects.map((defect) => {
    const places = placesOf(defect);
    // The nearest and narrowest goes first, so that it is the one shown where several would do.
    const cost = (index: number): number => {
      const lines = findings[index]?.lines;
      return lines ? Math.min(...places.map((place) => distance(lines, place.lines))) + spanOf(lines) / 100 : 1e12;
    };
    return findings
      .flatMap((finding, index) => (places.some((place) => fits(finding, defect, place, rules)) ? index : []))
      .sort((a, b) => cost(a) - cost(b));
  });
  return maximumMatching(options);
}

export function placesOf(defect: Defect): Place[] {
  return [defect, ...defect.also];
}

export function fits(finding: Candidate, defect: Defect, place: Place, rules: Rules): boolean {
  return obstacleOf(finding, defect, place, rules) === undefined;
}

/** Kuhn's augmenting paths. `options` holds each defect's findings; the result maps a finding to its defect. */
export function maximumMatching(options: number[][]): Map<number, number> {
  const owners = new Map<number, number>();
  const assign = (defect: number, tried: Set<number>): boolean => {
    const wanted = options[defect] ?? [];
    const taken =
      wanted.find((finding) => !owners.has(finding)) ??
      wanted.find((finding) => !tried.has(finding) && assign(owners.get(finding) ?? -1, tried.add(finding)));
    if (taken !== undefined) owners.set(taken, defect);
    return taken !== undefined;
  };
  for (const defect of options.keys()) assign(defect, new Set());
  return owners;
}

export function hitReason(finding: Candidate, defect: Defect, rules: Rules): string {
  const place = placesOf(defect).find((one) => fits(finding, defect, one, rules)) ?? defect;
  const where = finding.lines ? `is within ${rules.tolerance} lines of ${label(place)}` : `names ${place.file}`;
  const keyword = finding.keywords.get(defect);
  return `hits "${defect.id}": it ${where}${keyword === undefined ? "" : ` and holds the keyword "${keyword}"`}`;
}

/** Why a finding has no defect, told by the defect that it came nearest to hitting. */
export function missReason(finding: Candidate, defects: Defect[], rules: Rules): string {
  const { file, matches, lines } = finding;
  if (file === "") return "it names no file";
  if (matches.length === 0) return "its file is outside the workspace, or does not exist";
  if (matches.length > 1) return `${matches.length} files have this name, and it does not say which`;
  const [nearest] = defects
    .flatMap((defect) => placesOf(defect).map((place) => ({ defect, place })))
    .filter(({ place }) => place.file === matches[0])
    .map((pair) => ({
      ...pair,
      obstacle: obstacleOf(finding, pair.defect, pair.place, rules),
      away: distanceTo(finding, pair.place),
    }))
    .sort((a, b) => Number(!!a.obstacle) - Number(!!b.obstacle) || a.away - b.away);
  if (!nearest) return "no defect is planted in this file";
  const { defect, place, obstacle, away } = nearest;
  const name = `"${defect.id}" (${label(place)})`;
  if (obstacle === "place") return `it is ${away} lines from ${name}, and the tolerance is ${rules.tolerance}`;
  if (obstacle === "keyword") return `it holds no keyword of ${name}: ${defect.keywords.join(", ")}`;
  if (obstacle === undefined) return `another finding already hits ${name}`;
  if (!lines) return `it gives no lines, which ${name} needs since it has no keywords`;
  return `it spans ${spanOf(lines)} lines, and ${name} allows ${Math.max(rules.maxSpan, spanOf(place.lines))}`;
}

function obstacleOf(finding: Candidate, defect: Defect, place: Place, rules: Rules) {
  const { matches, lines } = finding;
  if (matches.length !== 1 || matches[0] !== place.file) return "place";
  if (distanceTo(finding, place) > rules.tolerance) return "place";
  if (defect.keywords.length > 0) return finding.keywords.has(defect) ? undefined : "keyword";
  return lines && spanOf(lines) <= Math.max(rules.maxSpan, spanOf(place.lines)) ? undefined : "span";
}

/** A finding at lines 3 and 97 says nothing of line 50. */
function distanceTo({ lines, parts }: Finding, place: Place): number {
  return lines ? (parts ?? [lines]).reduce((least, part) => Math.min(least, distance(part, place.lines)), Infinity) : 0;
}

function label({ file, lines: [from, to] }: Place): string {
  return `${file}:${from}${to > from ? `-${to}` : ""}`;
}

function folded(text: string): string {
  return text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ");
}
