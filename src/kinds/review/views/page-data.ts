import type { Range } from "../../../seen/types.ts";
import type { FileChange } from "../../../task/change-schema.ts";
import type { DefectGrade, FindingDetail, HunkGrade } from "../score-schema.ts";
import type { DefectResult } from "./marks.ts";

/** What the report holds of one review, packed so that thousands of them fit in a page. */
export interface ReviewData {
  /** Only for a graded attempt. */
  counts?: { scope: number; claimed: number; read: number | null };
  /** The attempt's files, as ranges of indexes into the page's list of files. Variants of a task share most of them. */
  files: Range[];
  /** A base-32 digit of `FLAGS` for each file. */
  flags: string;
  /** By a file's position, for those that were seen or claimed only in part. */
  seen: Record<number, Range[]>;
  claimedLines: Record<number, Range[]>;
  /** For a pull request: each file's hunks, and the changes that are not in scope. */
  hunks?: HunkGrade[][];
  otherChanges?: Pick<FileChange, "path" | "from" | "status">[];
  lines: { scope: number; seen: number | null };
  claim: string | null;
  judged?: true;
  quote: string | null;
  defects: { id: string; file: string; lines: Range; result: DefectResult; hitBy?: DefectGrade["hitBy"] }[];
  /** The id of the data block that holds the task's `Reasons`. Only for a graded attempt. */
  reasons?: string;
  /** Defects that this variant left out, but that a finding reports. */
  falseAlarms: string[];
  findings: FindingDetail[];
  totalFindings: number;
  notes: string[];
}

/** Why each defect of a task is a fault. */
export type Reasons = { id: string; why?: string }[];

export const FLAGS = { claimed: 1, read: 2, overclaimed: 4, unknown: 8, allSeen: 16 } as const;

/** `source` is the number of the data block that holds the file's text, or null if the text is left out. `diff` is the same for its part of a pull request. */
export type FileEntry = [path: string, length: number, source: number | null, diff?: number | null];
