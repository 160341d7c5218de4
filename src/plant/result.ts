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
}

export interface PlantResult {
  /** The absolute path of task.yaml. */
  task: string;
  id: string;
  seed: number;
  asked: number;
  /** How many files could be mutated. */
  sources: number;
  defects: PlantedDefect[];
  tests: Record<"caught" | "survived" | "timeout" | "flaky", number> | null;
  warnings: string[];
}
