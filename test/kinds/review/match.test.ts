import { expect, test } from "vitest";
import { gradeReview } from "../../../src/kinds/review/grade.ts";
import type { RulingLookup } from "../../../src/kinds/review/hits/match.ts";
import type { Defect } from "../../../src/kinds/review/types.ts";
import { A, defectAt, inputOf } from "./review-input.ts";

const refund = defectAt(50, { keywords: ["refund"], why: "A refund is paid twice." });
const overflow = defectAt(52, { keywords: ["overflow"], why: "The counter overflows." });
const at = (line: number, description: string) => ({ file: A, line, description });
const NEAR = at(51, "This crashes when two threads race.");
const grade = (findings: object[], defects: Defect[], findRuling?: RulingLookup) =>
  gradeReview(inputOf({ findings }, { defects, findRuling }));

test("one finding is near one defect, and near the other once that is ruled out", () => {
  const first = grade([NEAR], [refund, overflow]);
  expect(first.defects.map(({ near }) => near)).toEqual([true, false]);
  expect(first.findingDetails).toMatchObject([{ defect: null, near: "d50" }]);
  const second = grade([NEAR], [refund, overflow], (_, defect) =>
    defect === refund ? { by: "person", accepted: false } : undefined,
  );
  expect(second.defects.map(({ near }) => near)).toEqual([false, true]);
});

test("a finding that hits is near nothing else", () => {
  expect(grade([at(51, "Bug: a refund is paid twice.")], [overflow, refund]).defects).toMatchObject([
    { hit: false, near: false },
    { hit: true, hitBy: "rules", near: false },
  ]);
});

test("of two findings that hit a defect, the one that may be another defect is left free for that", () => {
  const findings = [at(50, "Bug: a refund is paid twice."), at(47, "Bug: the refund is paid twice.")];
  expect(grade(findings, [refund, overflow]).findingDetails).toMatchObject([{ near: "d52" }, { defect: "d50" }]);
});

test("a near with a defect that is not planted is not a report of it", () => {
  expect(grade([NEAR], [{ ...refund, planted: false }]).absent).toMatchObject([{ found: false }]);
});

test.each([
  ["model", false],
  ["person", true],
] as const)("accepted by a %s, words that are spread over the whole file hit: %s", (by, hit) => {
  const wide = { ...NEAR, line: 1, endLine: 100 };
  expect(grade([wide], [refund], () => ({ by, accepted: true })).defects).toMatchObject([{ hit }]);
});
