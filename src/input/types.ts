import type { Problem } from "./error.ts";

/** The keys and indexes that lead to a value. */
export type Path = (string | number)[];

/** A YAML or JSON file that knows the line of each value. */
export interface Document {
  /** As shown to users. */
  file: string;
  /** Absolute. */
  path: string;
  value: unknown;
  /** A problem on the line of `at`, or of its nearest parent if the file lacks it. */
  problem(at: Path, message: string): Problem;
  /** A single value as it was typed: `1.50` where `value` has 1.5. */
  typed(at: Path): string | undefined;
}
