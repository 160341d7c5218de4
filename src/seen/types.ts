/** Inclusive, from 1. */
export type Range = [number, number];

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
