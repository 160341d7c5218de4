import type { Range } from "../../seen/types.ts";

/** The arm in which no defect is planted. */
export const CONTROL = "control";

export interface Place {
  file: string;
  lines: Range;
}

/** The thresholds of a task. */
export interface Rules {
  report: "json" | "prose";
  tolerance: number;
  maxSpan: number;
  maxFindings: number;
  readThreshold: number;
}

/** What a spec says of the answers, in the clean fixture's numbering. It can be corrected after a run. */
export interface Key extends Rules {
  defects: KeyDefect[];
}

export interface KeyDefect {
  id: string;
  file: string;
  /** For a find-and-replace defect: a hash of the edit, which survives a new id or new keywords. */
  edit?: string;
  find?: string;
  replace?: string;
  /** For a defect that the fixture already holds. */
  lines?: Range;
  keywords: string[];
  also: Place[];
  severity?: string;
  why?: string;
}

/** What one planted variant of a task looks like. It never changes after a run. */
export interface Layout {
  /** The in-scope files as the agent got them. */
  scope: { path: string; hash: string }[];
  /** The other paths of the workspace. */
  others: string[];
  /** Where each edit of the task lies in this variant, planted or not. */
  edits: { edit: string; lines: Range; planted: boolean }[];
  /** Planting moved every line of `file` past the clean line `after` by `by`. */
  shifts: { file: string; after: number; by: number }[];
}

/** A defect in the numbering that the agent saw. */
export interface Defect extends Place {
  id: string;
  keywords: string[];
  also: Place[];
  /** False for one that this variant leaves out. */
  planted: boolean;
  severity?: string;
  why?: string;
}
