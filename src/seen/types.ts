import type { FileChange } from "../task/change-schema.ts";

/** The first and last line of a stretch, both included. Lines are numbered from 1. */
export type Range = [number, number];

export interface ScopeFile {
  path: string;
  lines: string[];
  /** For a file of a pull request. Only its changes are then to be read. */
  change?: FileChange;
}

/** The files whose lines are looked for in a transcript. */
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
  /** Merged and sorted. A range may include blank lines, so use `count` for the number of lines seen. */
  seen: Range[];
  /** Non-blank lines seen. */
  count: number;
  /** How many whole lines the log gives as this file's that the file lacks. If any, the file has probably changed. */
  foreign: number;
  /** The text of those lines, if there are any. */
  foreignLines?: string[];
  /** The lines that a pull request removes and that were shown, numbered as in its base. */
  removed?: number[];
}
