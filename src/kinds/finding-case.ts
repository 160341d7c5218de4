import type { FindingRuling, JudgeReply } from "../store/rulings.ts";

/**
 * One question that a judge or a person can rule on: does this finding describe this defect? Away from any defect, the
 * question is whether it describes a real fault.
 */
export interface FindingCase {
  /** The same for the same words about the same defect, in every attempt of the task. It names the ruling. */
  id: string;
  file: string;
  lines?: [number, number];
  /** Its first line as numbered in the fixture, which is comparable between attempts that had different defects. */
  fixtureLine?: number;
  description: string;
  defect: CaseDefect | null;
  /** The code around the defect and the finding, as the agent got it. */
  code: Excerpt[];
  status: "hit" | "near" | "unmatched";
  /** Whether `triage` lists it. A finding at several defects has a case for each, and at most one of them is open. */
  isOpen: boolean;
  ruling?: FindingRuling;
  replies: JudgeReply[];
}

export interface CaseDefect {
  id: string;
  file: string;
  lines: [number, number];
  why?: string;
  keywords: string[];
  /** The edit that planted it. */
  change?: { before: string; after: string };
}

export interface Excerpt {
  file: string;
  /** The number of the first of `lines`. */
  from: number;
  lines: string[];
}
