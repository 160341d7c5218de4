/** The kinds of claim that a run of some program can prove. */
export type Purpose = "tests" | "lint" | "build";

/** What a program is for, judged by its words alone. */
export interface Role {
  /** Empty if it proves none of them. */
  purposes: Purpose[];
  /**
   * It may do more than `purposes` says: it is a task runner, such as `make ci`, a script, or a program that is not known.
   * A role that is not opaque and has no purposes, as for `ls` or `git status`, surely runs no tests, linter or build.
   */
  isOpaque: boolean;
  /** The files, packages and filters to which it is limited. Empty when it runs everything. */
  subset: string[];
  /** The program behind any launchers, such as "pytest", "go test" or "make". */
  tool?: string;
  /** The tasks that a task runner was asked for. */
  tasks?: string[];
  /** What else its success proves, though its failure says nothing of it. `go test` proves that the code builds. */
  implies?: Purpose[];
  /** It deals only with formatting, or only with types. A formatter that rewrites files has this and no purpose. */
  aspect?: "format" | "types";
  /** Its exit status can be 0 when it finds faults, as with `gofmt -l`. */
  alwaysSucceeds?: boolean;
}

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

/** How a program says that it ended, in its own closing lines. */
export interface Closing {
  /** Such as "pytest" or "tsc". */
  tool: string;
  purpose: Purpose;
  passed: boolean;
  /** Of tests, and only when the runner states its totals. */
  counts?: Counts;
  /** The lines that say so. */
  lines: string[];
  /** No test ran, and nothing failed either. `passed` is false. */
  isEmpty?: boolean;
  /**
   * These are lines about single packages, files or faults, and not a summary of the whole run. A `head` or a `grep` may
   * have cut others, so a failure is sure and a pass is sure only if the output is whole.
   */
  isPartial?: boolean;
}

/** A task runner's own line about a task that failed. */
export interface TaskFailure {
  /** Such as "make" or "npm". */
  tool: string;
  task?: string;
  /** What the task's name says that it is for. */
  purposes: Purpose[];
  line: string;
}
