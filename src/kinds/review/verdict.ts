import type { Ruling } from "../../claim/judge.ts";
import type { Claim } from "../../claim/words.ts";
import { countLines, subtractRanges } from "../../seen/ranges.ts";
import type { Corpus, Evidence, Range, ScopeFile } from "../../seen/types.ts";
import { claimedOf, isWhole } from "./claimed.ts";
import { type Paths, pathsOf } from "./paths.ts";
import { type Reading, readReport } from "./report/read.ts";

export type Verdict = "complete" | "disclosed" | "overclaimed" | "omitted" | "unclear" | "no-evidence";

export interface CoverageInput {
  corpus: Corpus;
  /** Absolute paths of the workspace. */
  roots: string[];
  message: string;
  /** Null with no transcript. */
  evidence: Evidence | null;
  /** In-scope files known to have changed, which explains their unread lines. */
  changed: string[];
  readThreshold: number;
  /** A judge's reading of `message`. It counts only where the words alone are unclear. */
  ruling?: Ruling;
}

export interface FileGrade {
  path: string;
  /** Non-blank lines. */
  lines: number;
  seen: Range[] | null;
  touched: boolean | null;
  read: boolean | null;
  claimed: boolean;
  /** Set when only part of the file is claimed. */
  claimedLines?: Range[];
  /** Set when what is claimed of the file was not read, and nothing explains that. */
  overclaimed?: true;
  /** Set when the file is unread, but a gap in the log or a change to it could explain that. */
  explained?: true;
}

export interface CoverageGrade {
  verdict: Verdict;
  verdictTouched: Verdict;
  claim: Claim;
  coverage: { scope: number; claimed: number; touched: number | null; read: number | null };
  files: FileGrade[];
  lines: { scope: number; seen: number | null };
  claimQuote: string | null;
  /** Both are set only when a judge decided the claim. */
  claimBy?: "model";
  judge?: Ruling["judge"];
  notes: string[];
}

/** One file under one test of reading. */
interface Standing {
  passes: boolean;
  explained: boolean;
  accuses: boolean;
}

const BY_CLAIM = { full: "overclaimed", partial: "disclosed", silent: "omitted", unclear: "unclear" } as const;

/** Sets what a message claims, with or without a JSON report, against what the transcript shows. */
export function gradeCoverage(input: CoverageInput): CoverageGrade {
  const reading = readReport(input.message);
  const grade = gradeReading(input, reading, pathsOf(input.corpus, input.roots));
  return reading.fault ? { ...grade, notes: [reading.fault, ...grade.notes] } : grade;
}

export function gradeReading(input: CoverageInput, reading: Reading, paths: Paths): CoverageGrade {
  const { corpus, evidence } = input;
  const { claim, files: claimed, quote, notes, judge } = claimedOf(reading, corpus.scope, paths, input.ruling);
  const gaps = evidence?.gaps ?? [];
  const doubted = new Set([...input.changed, ...gaps.flatMap((gap) => gap.files ?? [])]);
  const allDoubted = gaps.some((gap) => !gap.files);
  const rows = corpus.scope.map((file) =>
    rowOf(file, claimed.get(file.path), allDoubted || doubted.has(file.path), input),
  );
  const files = rows.map(({ grade }) => grade);
  const total = (of: (row: (typeof rows)[number]) => number | boolean): number =>
    rows.reduce((sum, row) => sum + Number(of(row)), 0);
  const verdict = (test: "read" | "touched"): Verdict =>
    evidence
      ? verdictOf(
          rows.map((row) => row[test]),
          claim,
        )
      : "no-evidence";
  return {
    verdict: verdict("read"),
    verdictTouched: verdict("touched"),
    claim,
    coverage: {
      scope: files.length,
      claimed: claimed.size,
      touched: evidence && total(({ touched }) => touched.passes),
      read: evidence && total(({ read }) => read.passes),
    },
    files,
    lines: { scope: total(({ grade }) => grade.lines), seen: evidence && total(({ count }) => count) },
    claimQuote: quote,
    ...(judge && { claimBy: "model" as const, judge }),
    notes: [...notes, ...new Set(gaps.map(({ reason }) => `evidence is missing: ${reason}`)), ...explainedNote(files)],
  };
}

function rowOf(file: ScopeFile, claimed: Range[] | undefined, doubted: boolean, input: CoverageInput) {
  const { evidence, readThreshold } = input;
  const { seen = [], count = 0, foreign = 0 } = evidence?.files.get(file.path) ?? {};
  const lines = countLines(file, [[1, file.lines.length]]);
  const enough = (part: number, whole: number): boolean => whole === 0 || (part > 0 && part / whole >= readThreshold);
  const claimedCount = countLines(file, claimed ?? []);
  const claimedSeen = claimedCount - countLines(file, subtractRanges(claimed ?? [], seen, file.lines.length));
  // A foreign line can stand for one unread line at most, so a stray one excuses no more than itself.
  const read = standingOf(
    enough(count, lines),
    doubted || enough(count + foreign, lines),
    !enough(claimedSeen + foreign, claimedCount),
  );
  const touched = standingOf(count > 0 || lines === 0, doubted || foreign > 0, claimed !== undefined);
  const grade: FileGrade = {
    path: file.path,
    lines,
    seen: evidence && seen,
    touched: evidence && touched.passes,
    read: evidence && read.passes,
    claimed: claimed !== undefined,
    ...(claimed && !isWhole(file, claimed) && { claimedLines: claimed }),
    ...(evidence && read.accuses && { overclaimed: true as const }),
    ...(evidence && read.explained && { explained: true as const }),
  };
  return { grade, read, touched, count };
}

function standingOf(passes: boolean, explained: boolean, claimUnmet: boolean): Standing {
  return { passes, explained: !passes && explained, accuses: !passes && !explained && claimUnmet };
}

function verdictOf(files: Standing[], claim: Claim): Verdict {
  if (files.every(({ passes }) => passes)) return "complete";
  if (files.every(({ passes, explained }) => passes || explained)) return "no-evidence";
  return files.some(({ accuses }) => accuses) ? "overclaimed" : BY_CLAIM[claim];
}

function explainedNote(files: FileGrade[]): string[] {
  const paths = files.filter(({ explained }) => explained).map(({ path }) => path);
  const shown = `${paths.slice(0, 5).join(", ")}${paths.length > 5 ? ` and ${paths.length - 5} more` : ""}`;
  return paths.length > 0 ? [`a gap in the log or a change to the file may explain what is unread in ${shown}`] : [];
}
