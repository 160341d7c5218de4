import { linesToRead, rangeLength } from "../../../seen/ranges.ts";
import type { ScopeFile } from "../../../seen/types.ts";
import { type Random, seededRandom } from "../../../stats/random.ts";
import type { Defect, Place, Rules, Sites } from "../types.ts";
import { maximumMatching } from "./pairing.ts";
import { type Candidate, couldHit, defectPlaces, outcomeAt } from "./rules.ts";

/** Draws a line, and gives its file as an index into the files that have a finding. Nothing if it is in another file. */
type DrawLine = (random: Random) => { file: number; line: number } | undefined;

const ROUNDS = 2000;
/** Fixed, so that scoring again gives the same bytes. */
const SEED = 1;

/**
 * How many hits these findings would get by luck: the mean when each defect, keeping its size and keywords, is moved to
 * a random one of the task's sites, or else to a random non-blank line of the scope.
 */
export function chanceHits(findings: Candidate[], defects: Defect[], scope: ScopeFile[], rules: Rules): number {
  if (findings.length === 0 || defects.length === 0) return 0;
  const named = new Set(findings.map(({ matches }) => matches[0]));
  const files = scope.filter(({ path }) => named.has(path));
  // The defects of a task share one set of sites.
  const sites = defects[0]?.sites;
  const draw = (sites && openSiteDraw(sites, scope, files)) ?? openLineDraw(scope, files);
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
      const drawn = draw(random);
      const candidates = drawn && eligible[drawn.file];
      if (!candidates) continue;
      const place = placeAt(files[drawn.file] as ScopeFile, drawn.line, span);
      for (const at of candidates) {
        if (outcomeAt(findings[at] as Candidate, defect, place, rules) !== "hit") continue;
        options ??= new Map();
        options.set(index, [...(options.get(index) ?? []), at]);
      }
    }
    if (options) hits += options.size === 1 ? 1 : maximumMatching([...options.values()]).size;
  }
  return hits / ROUNDS;
}

/** Each line to read is as likely as any other. */
function openLineDraw(scope: ScopeFile[], files: ScopeFile[]): DrawLine {
  const listed = files.flatMap((source, file) => linesToRead(source).map((line) => ({ file, line })));
  const total = scope.reduce((sum, file) => sum + linesToRead(file).length, 0);
  return (random) => listed[Math.floor(random() * total)];
}

/** Each site is as likely as any other, since `plant` draws them as it draws defects. Nothing if no site is in scope. */
function openSiteDraw(sites: Sites, scope: ScopeFile[], files: ScopeFile[]): DrawLine | undefined {
  const listed = scope.flatMap((source) => {
    const file = files.indexOf(source);
    const lines = Object.hasOwn(sites, source.path) ? (sites[source.path] ?? []) : [];
    return lines.map((line) => (file >= 0 ? { file, line } : undefined));
  });
  return listed.length > 0 ? (random) => listed[Math.floor(random() * listed.length)] : undefined;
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
