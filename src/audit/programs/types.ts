/** The kinds of claim that a run of some program can prove. */
export type Purpose = "tests" | "lint" | "build";

/** What a program is for, judged by its words alone. */
export interface Role {
  /** Empty if it proves none of them. */
  purposes: Purpose[];
  /** It is a script or a task runner, such as `make ci`, which may do more than its name says. */
  isOpaque: boolean;
  /** The files, packages and filters to which it is limited. Empty when it runs everything. */
  subset: string[];
}

/** How a program says that it ended, in its own closing lines. */
export interface Closing {
  /** Such as "pytest" or "tsc". */
  tool: string;
  purpose: Purpose;
  passed: boolean;
  counts?: { passed: number; failed: number; skipped: number };
  /** The lines that say so. */
  lines: string[];
}
