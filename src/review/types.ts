/** The arm in which no defect is planted. */
export const CONTROL = "control";

/** Inclusive, from 1. */
export type Range = [number, number];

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

export interface ScopeFile {
  path: string;
  lines: string[];
}

/** The files that evidence is sought for. */
export interface Corpus {
  scope: ScopeFile[];
  /** Paths in the workspace that are out of scope. */
  others: string[];
}

/** What a transcript shows of a corpus. */
export interface Evidence {
  /** By path, for files with at least one line seen or in doubt. */
  files: Map<string, FileEvidence>;
  /** Parts of the log that are missing. `files` is set when a gap can only concern those. */
  gaps: { reason: string; files?: string[] }[];
}

export interface FileEvidence {
  /** Merged and sorted. A range runs across blank lines that were shown, but only `count` is a count. */
  seen: Range[];
  /** Non-blank lines seen. */
  count: number;
  /** Lines that were shown whole as this file's, but are not in it: a sign that it changed. */
  foreign: number;
}
