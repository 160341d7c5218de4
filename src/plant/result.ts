// The library's public types use these, so this file must not import the parser's types: they fail a strict compile.

export interface PlantedDefect {
  id: string;
  file: string;
  /** In the clean file. */
  line: number;
  operator: string;
  find: string;
  replace: string;
  why: string;
  keywords: string[];
  /** For a past bug, the full hash of the commit that fixed it. */
  fix?: string;
}

/** Why a commit that calls itself a fix gave no defect, in words that follow a count. */
export const SKIP_REASONS = {
  feature: "a feature",
  docs: "docs, comments or messages",
  formatting: "formatting or lint",
  types: "types",
  tests: "tests",
  refactor: "a refactor",
  compatibility: "compatibility with another version of the language or platform",
  "no-source": "no source file in scope",
  "too-large": "too large",
  "several-places": "changes in several places that may depend on each other",
  "code-changed": "the code has changed since",
  "breaks-build": "the old code would no longer compile or run",
  "leaves-trace": "a name left unused would give it away",
  "outside-change": "not on lines of the pull request",
  overlaps: "too near another defect",
  "not-caught": "the tests did not catch it",
};

export type SkipReason = keyof typeof SKIP_REASONS;

export interface SkippedFix {
  commit: string;
  subject: string;
  reason: SkipReason;
  detail?: string;
}

export interface FixesResult {
  asked: number;
  restored: number;
  /** How many commits were read. Those whose message describes no fix are neither restored nor skipped. */
  commits: number;
  /** How many fixes were skipped for each reason that occurred. */
  reasons: Partial<Record<SkipReason, number>>;
  skipped: SkippedFix[];
}

export interface PlantResult {
  /** The absolute path of task.yaml. */
  task: string;
  id: string;
  seed: number;
  /** Mutations and past bugs together. */
  asked: number;
  /** The full hashes of the task's commit and of its pull request's base, if it has them. */
  ref: string | null;
  base: string | null;
  /** How many files could be mutated. */
  sources: number;
  defects: PlantedDefect[];
  tests: Record<"caught" | "survived" | "timeout" | "flaky" | "uncompiled", number> | null;
  fixes: FixesResult | null;
  warnings: string[];
}
