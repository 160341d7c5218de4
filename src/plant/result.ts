// These are part of the library's types, which must not lead to the parser's: those fail a strict compile.

export interface Planted {
  id: string;
  file: string;
  /** In the clean file. */
  line: number;
  operator: string;
  find: string;
  replace: string;
  why: string;
}

export interface PlantResult {
  /** The absolute path of task.yaml. */
  task: string;
  id: string;
  seed: number;
  asked: number;
  /** How many files could be mutated. */
  sources: number;
  defects: Planted[];
  tests: Record<"caught" | "survived" | "timeout" | "flaky", number> | null;
  warnings: string[];
}
