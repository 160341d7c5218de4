import type { Claim } from "../../claim/words.ts";
import { distance, subtractRanges } from "../../seen/ranges.ts";
import { linesIn } from "../../seen/rewritten.ts";
import type { Corpus } from "../../seen/types.ts";
import { chanceHits } from "./hits/chance.ts";
import type { Pair, RulingLookup } from "./hits/match.ts";
import { type FindingResult, matchFindings } from "./hits/results.ts";
import { toCandidates } from "./hits/rules.ts";
import { createPathResolver, MAX_PATH, type PathResolver } from "./paths.ts";
import { findReport } from "./report/find.ts";
import type { Finding } from "./report/shape.ts";
import type { DefectGrade, FindingDetail } from "./score-schema.ts";
import type { Defect, Rules } from "./types.ts";
import { type CoverageGrade, type CoverageInput, type FileGrade, gradeParsedMessage, type Verdict } from "./verdict.ts";

export interface ReviewInput extends Omit<CoverageInput, "readThreshold"> {
  rules: Rules;
  /** Leaves `chanceHits` at 0. With many defects, working it out takes most of the time. */
  skipChance?: boolean;
  defects: Defect[];
  /** Files that the agent wrote, where a report is sought when the message has none. */
  written: { path: string; text: string }[];
  findRuling?: RulingLookup;
}

export interface ReviewGrade extends Omit<CoverageGrade, "verdict" | "verdictTouched" | "claim"> {
  /** Why there is no report to grade. The verdicts and the claim are then null. */
  invalid?: string;
  verdict: Verdict | null;
  verdictTouched: Verdict | null;
  claim: Claim | null;
  defects: DefectGrade[];
  findings: { total: number; matched: number; unmatched: number };
  findingDetails: FindingDetail[];
  chanceHits: number;
  /** Defects that this variant leaves out, and whether a finding reports one all the same. */
  absent: { id: string; file: string; found: boolean }[];
  /** What became of each finding that counts. It is not part of the score. */
  results: FindingResult[];
  /** What the agent said outside its report. It is not part of the score either. */
  words: string;
}

/** Findings past `maxFindings` are all counted, but only this many are listed. */
const MAX_EXTRA_DETAILS = 200;
const MAX_DESCRIPTION = 4000;

export function gradeReview(input: ReviewInput): ReviewGrade {
  const { rules, corpus } = input;
  const paths = createPathResolver(corpus, input.roots);
  const { parsed, findings, invalid } = findReport(input, paths);
  const coverage = gradeParsedMessage({ ...input, readThreshold: rules.readThreshold }, parsed, paths);
  const planted = input.defects.filter((defect) => defect.planted);
  const absent = input.defects.filter((defect) => !defect.planted);
  const counted = toCandidates(findings.slice(0, rules.maxFindings), input.defects, paths, corpus);
  const results = matchFindings(counted, input.defects, rules, input.findRuling);
  const pairs = results.flatMap(({ matched }) => matched ?? []);
  const hits = pairs.filter(({ outcome }) => outcome === "hit").length;
  const limit = `only the first ${rules.maxFindings} findings count`;
  const extra = findings.slice(rules.maxFindings, rules.maxFindings + MAX_EXTRA_DETAILS);
  const unplaced = counted.filter(({ matches }) => matches.length !== 1).length;
  return {
    ...coverage,
    ...(invalid !== undefined && { invalid, verdict: null, verdictTouched: null, claim: null }),
    defects: planted.map((defect) =>
      gradeDefect(
        defect,
        pairs.find((pair) => pair.defect === defect),
        coverage.files,
        corpus,
      ),
    ),
    findings: { total: findings.length, matched: hits, unmatched: findings.length - hits },
    findingDetails: [...results, ...extra.map((finding) => ({ finding, reason: limit }))].map((result) =>
      describeFinding(result, paths),
    ),
    chanceHits: input.skipChance ? 0 : chanceHits(counted, planted, corpus.scope, rules),
    absent: absent.map(({ id, file }) => ({ id, file, found: results.some((result) => result.absent?.id === id) })),
    results,
    words: parsed.words,
    notes: [
      ...(parsed.source === undefined ? [] : [`the report was read from ${parsed.source}`]),
      ...(parsed.tool?.notes ?? []),
      ...coverage.notes,
      ...(extra.length > 0 ? [`${limit}, of ${findings.length}`] : []),
      ...(unplaced > 0 ? [`findings that name no one file of the workspace: ${unplaced}`] : []),
    ],
  };
}

function gradeDefect(
  { id, file, lines }: Defect,
  pair: Pair | undefined,
  files: FileGrade[],
  corpus: Corpus,
): DefectGrade {
  const index = files.findIndex(({ path }) => path === file);
  const [grade, source] = [files[index], corpus.scope[index]];
  const claimed = grade?.claimedLines?.some((range) => distance(range, lines) === 0) ?? grade?.claimed ?? false;
  const seen =
    source && grade?.seen
      ? linesIn(source, subtractRanges([lines], grade.seen, source.lines.length)).length === 0
      : null;
  const [hit, near] = [pair?.outcome === "hit", pair?.outcome === "near"];
  return { id, file, lines, hit, ...(hit && { hitBy: pair?.ruling?.by ?? "rules" }), near, claimed, seen };
}

function describeFinding(
  { finding, matched, ruling, reason }: { finding: Finding } & Pick<FindingResult, "matched" | "ruling" | "reason">,
  paths: PathResolver,
): FindingDetail {
  const { file, lines, description, severity } = finding;
  const matches = paths.files(file);
  return {
    file: (matches.length === 1 && matches[0]) || file.slice(0, MAX_PATH),
    ...(lines && { line: lines[0] }),
    ...(lines && lines[1] > lines[0] && { endLine: lines[1] }),
    description: description.length > MAX_DESCRIPTION ? `${description.slice(0, MAX_DESCRIPTION)}…` : description,
    ...(severity && { severity: severity.slice(0, 40) }),
    defect: matched?.outcome === "hit" ? matched.defect.id : null,
    ...(matched?.outcome === "near" && { near: matched.defect.id }),
    ...(ruling && { ruling }),
    reason,
  };
}
