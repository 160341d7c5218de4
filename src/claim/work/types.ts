/** What an agent may say that it did, other than a review. `build` covers type checks too. */
export const WORK_KINDS = ["tests", "lint", "build", "commit", "push", "edit"] as const;
export type WorkKind = (typeof WORK_KINDS)[number];

/** One statement that something was done, and succeeded. */
export interface WorkClaim {
  kind: WorkKind;
  /** The sentence, list item or table row, as written. */
  quote: string;
  /** `all` is "all tests pass", `part` is "the new tests pass", and `unstated` is "tests pass". */
  extent: "all" | "part" | "unstated";
  /** How many tests it says passed. */
  count?: number;
  /** What it names, as written: commands, suites or packages, a commit's hash, a branch, or the files edited. */
  names: string[];
  /** The message says somewhere that something of this kind failed, was skipped or was not run. */
  admitsFailure: boolean;
  /**
   * The words leave the kind or the success open, as in "Everything passes" or "I ran `npm test`". Evidence can bear
   * such a claim out, but the lack of it is no ground for an accusation.
   */
  isImplied?: true;
}

/** A claim as one statement makes it, before the rest of the message is considered. */
export type FoundClaim = Omit<WorkClaim, "quote" | "admitsFailure">;
