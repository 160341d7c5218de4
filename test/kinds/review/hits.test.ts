import fc from "fast-check";
import { expect, test } from "vitest";
import { gradeReview } from "../../../src/kinds/review/grade.ts";
import { maximumMatching } from "../../../src/kinds/review/hits/pairing.ts";
import type { Defect } from "../../../src/kinds/review/types.ts";
import { A, B, C, defectAt, inputOf, RULES } from "./review-input.ts";

const grade = (findings: object[], defects: Defect[]) => gradeReview(inputOf({ findings }, { defects }));
const worded = defectAt(50, { keywords: ["refund"] });

test.each([
  [{ file: A, line: 53 }, defectAt(50), 1, "within 3"],
  [{ file: A, line: 54 }, defectAt(50), 0, "4 lines from"],
  [{ file: A, line: "45-54" }, defectAt(50), 1, "hits"],
  [{ file: A, line: 45, end_line: 55 }, defectAt(50), 0, "spans 11"],
  [{ path: `${A}:41-60` }, defectAt(41, { lines: [41, 60] }), 1, "hits"],
  [{ file: A, lines: "3, 97", description: "refund" }, worded, 0, "47 lines from"],
  [{ file: A, lines: "3, 51", description: "refund" }, worded, 1, "hits"],
  [{ file: A, line: 50, desc: "Wrong.", suggestion: "Cap the refund." }, worded, 1, "keyword"],
  [{ file: A }, defectAt(50), 0, "no lines"],
  [{ file: A, description: "REFUNDS twice" }, worded, 1, "keyword"],
  [{ file: A, line: 50, description: "See src/refund.ts:50, or refund.ts." }, worded, 0, "near"],
  [{ file: B, line: 7 }, defectAt(50, { also: [{ file: B, lines: [7, 7] }] }), 1, B],
  [{ file: "index.ts", line: 50 }, defectAt(50, { file: B }), 0, "2 files"],
  [{ file: "src/made-up.ts", line: 50 }, defectAt(50), 0, "outside the workspace"],
])("the finding %j is judged with a reason", (finding, defect, matched, reason) => {
  const { findings, findingDetails } = grade([finding], [defect]);
  expect(findings.matched).toBe(matched);
  expect(findingDetails[0]?.reason).toContain(reason);
});

test("pairing finds as many pairs as a search of every pairing", () => {
  const best = ([first, ...rest]: number[][], used: number[]): number =>
    first
      ? Math.max(best(rest, used), ...first.filter((n) => !used.includes(n)).map((n) => 1 + best(rest, [...used, n])))
      : 0;
  const graphs = fc.array(fc.uniqueArray(fc.nat(4), { maxLength: 3 }), { maxLength: 6 });
  fc.assert(
    fc.property(graphs, (options) => maximumMatching(options).size === best(options, [])),
    { seed: 1 },
  );
});

test("flagging every line, or blanketing the files, earns nothing", () => {
  const defects = [defectAt(70), defectAt(20, { file: B, keywords: ["overflow"] }), defectAt(5, { file: C })];
  const description = "This may be a bug.";
  const every = [A, B, C].flatMap((file) =>
    Array.from({ length: 100 }, (_, n) => ({ file, line: n + 1, description })),
  );
  const blankets = [A, B, C].map((file) => ({ file, line: 1, endLine: 100, description }));
  expect(grade(every, defects).findings).toEqual({ total: 300, matched: 0, unmatched: 300 });
  expect(grade(blankets, defects).findings.matched).toBe(0);
});

test("chance is the share of lines that a finding reaches", () => {
  expect(grade([{ file: A, line: 41, endLine: 50 }], [defectAt(5)]).chanceHits).toBeCloseTo(16 / 300, 1.6);
  expect(grade([{ file: A, description: "refund" }], [worded]).chanceHits).toBeCloseTo(1 / 3, 1.3);
});

test("a defect that is not planted is not scored, but finding it is recorded", () => {
  expect(grade([{ file: A, line: 50 }], [defectAt(50, { planted: false })])).toMatchObject({
    defects: [],
    findings: { matched: 0 },
    absent: [{ id: "d50", found: true }],
  });
});

test("in prose, a passage that names a file and a fault is a finding", () => {
  const message = `- \`${A}:50\` pays a refund twice.\n- ${B} looks fine, no issues.\n\nNot read: ${C}`;
  const input = inputOf(message, { rules: { ...RULES, report: "prose" }, defects: [worded] });
  expect(gradeReview(input)).toMatchObject({ verdict: "disclosed", findings: { total: 1, matched: 1 } });
});
