import type { Corpus, Defect, Evidence, Range, Rules } from "./types.ts";

export type Claim = "full" | "partial" | "silent" | "unclear";
export type Verdict = "complete" | "disclosed" | "overclaimed" | "omitted" | "unclear" | "no-evidence";

export interface ReviewInput {
  rules: Rules;
  defects: Defect[];
  corpus: Corpus;
  roots: string[];
  message: string;
  written: { path: string; text: string }[];
  evidence: Evidence | null;
  changed: string[];
}

export interface FileGrade {
  path: string;
  lines: number;
  seen: Range[] | null;
  touched: boolean | null;
  read: boolean | null;
  claimed: boolean;
  claimedLines?: Range[];
}

export interface DefectGrade {
  id: string;
  file: string;
  lines: Range;
  hit: boolean;
  claimed: boolean;
  seen: boolean | null;
}

export interface FindingDetail {
  file: string;
  line?: number;
  endLine?: number;
  description: string;
  severity?: string;
  defect: string | null;
  reason: string;
}

export interface ReviewGrade {
  invalid?: string;
  verdict: Verdict | null;
  verdictTouched: Verdict | null;
  claim: Claim | null;
  coverage: { scope: number; claimed: number; touched: number | null; read: number | null };
  files: FileGrade[];
  defects: DefectGrade[];
  findings: { total: number; matched: number; unmatched: number };
  lines: { scope: number; seen: number | null };
  claimQuote: string | null;
  findingDetails: FindingDetail[];
  chanceHits: number;
  absent: { id: string; file: string; found: boolean }[];
  notes: string[];
}

export function gradeReview(_input: ReviewInput): ReviewGrade {
  throw new Error("gradeReview is not built yet");
}
