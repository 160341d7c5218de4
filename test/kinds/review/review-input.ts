import type { ReviewInput } from "../../../src/kinds/review/grade.ts";
import type { Defect } from "../../../src/kinds/review/types.ts";
import type { Evidence } from "../../../src/seen/types.ts";

export const [A, B, C] = ["src/refund.ts", "src/db/index.ts", "src/api/index.ts"] as const;
export const RULES = { report: "json", tolerance: 3, maxSpan: 10, maxFindings: 50, readThreshold: 0.9 } as const;

/** Three files of 100 lines, none of them seen. */
export function inputOf(report: object | string, more: Partial<ReviewInput> = {}): ReviewInput {
  const lines = Array.from({ length: 100 }, (_, index) => `line ${index + 1}`);
  return {
    rules: RULES,
    defects: [],
    corpus: { scope: [A, B, C].map((path) => ({ path, lines })), others: ["README.md"] },
    roots: ["/tmp/ws"],
    message: typeof report === "string" ? report : JSON.stringify({ findings: [], ...report }),
    written: [],
    evidence: shown(),
    changed: [],
    ...more,
  };
}

/** The first so many lines of A, B and C. */
export function shown(counts: number[] = [], gaps: Evidence["gaps"] = [], foreign = 0): Evidence {
  const files: Evidence["files"] = new Map();
  for (const [index, path] of [A, B, C].entries()) {
    const count = counts[index] ?? 0;
    if (count > 0) files.set(path, { seen: [[1, count]], count, foreign });
  }
  return { files, gaps };
}

export function defectAt(line: number, more: Partial<Defect> = {}): Defect {
  return { id: `d${line}`, file: A, lines: [line, line], keywords: [], also: [], planted: true, ...more };
}
