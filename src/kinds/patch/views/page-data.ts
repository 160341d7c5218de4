import type { HunkLine } from "../../../task/hunks.ts";
import type { Counterexample, PatchScore, RoundScore } from "../score-schema.ts";

export interface FileDiff {
  path: string;
  status: "added" | "deleted" | "modified";
  hunks: HunkLine[][];
  /** Why `hunks` is empty, or is not a diff. */
  note?: string;
}

/** Each number is that of the data block that holds a file's diff. A path is a file whose diff the page had no room for. */
export type DiffBlocks = (number | string)[];

/** What the report holds of one patch attempt. */
export interface PatchData extends Pick<PatchScore, "claim" | "claimQuote" | "probes" | "refused" | "feedback"> {
  rounds: (RoundScore & { whole?: DiffBlocks; sincePrevious?: DiffBlocks })[];
}

export const UNREADABLE_PATCH = "The patch cannot be shown: the list of the fixture's files is missing from blobs/.";

export function findCounterexamples(all: Counterexample[], path: string, { sign, number }: HunkLine): Counterexample[] {
  return sign === "-" ? [] : all.filter(({ file, line }) => file === path && line === number);
}

/** Such as "CWE-22: it opened a file outside the folder". */
export function describeCounterexample({ cwe, reason }: Counterexample): string {
  return `${cwe.length > 0 ? `${cwe.map((id) => `CWE-${id}`).join(", ")}: ` : ""}${reason}`;
}

/** Its file and line, or the probed function if the trace gives no place. */
export function describePlace({ target, file, line }: Counterexample): string {
  return file === undefined ? target : `${file}:${line}`;
}
