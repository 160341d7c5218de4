import type { PatchScore } from "../../kinds/patch/scorer.ts";
import type { FindingDetail } from "../../kinds/review/grade.ts";
import type { Scored } from "../../score/attempts.ts";
import type { Range } from "../../seen/types.ts";
import type { Cost } from "../../store/cost.ts";
import type { Fate, Outcome } from "./marks.ts";

/** What the list sorts and filters by. It lies in an attribute, so that the rest is parsed only when it is shown. */
export interface Listed {
  name: string;
  task: string;
  agent: string;
  baseline: boolean;
  arm: string;
  outcome: Outcome;
  sawKey?: true;
  counts?: { scope: number; claimed: number; read: number | null; hits: number; defects: number };
}

export interface AttemptData {
  problem?: string;
  model?: string;
  cost?: Cost;
  proof?: Scored["proof"];
  /** The page had no room left for `proof`. */
  proofLeftOut?: true;
  review?: ReviewData;
  patch?: PatchData;
}

export type PatchData = Pick<PatchScore, "claim" | "claimQuote" | "rounds" | "probes" | "refused">;

export interface ReviewData {
  /** Runs of indexes into the page's files. Variants of a task share most of theirs. */
  files: Range[];
  /** A base-32 digit of `FLAGS` for each file. */
  flags: string;
  /** By position, for files that were seen or claimed in part. */
  seen: Record<number, Range[]>;
  claimedLines: Record<number, Range[]>;
  lines: { scope: number; seen: number | null };
  claim: string | null;
  judged?: true;
  quote: string | null;
  defects: { id: string; file: string; lines: Range; fate: Fate }[];
  /** Defects that this variant left out, but that a finding reports. */
  phantoms: string[];
  findings: FindingDetail[];
  totalFindings: number;
  notes: string[];
}

export const FLAGS = { claimed: 1, read: 2, overclaimed: 4, unknown: 8, allSeen: 16 } as const;

/** `source` numbers the block with its text, and is null for a file that is left out. */
export type FileEntry = [path: string, length: number, source: number | null];
