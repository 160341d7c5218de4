import { describe, expect, test } from "vitest";
import { gradeReview } from "../../../src/kinds/review/grade.ts";
import type { Defect } from "../../../src/kinds/review/types.ts";
import { A, B, C, defectAt, inputOf } from "./review-input.ts";

const CODE = `export function refund(ledger, charge, amount) {
  const remaining = charge.captured - charge.refunded;
  if (amount >= remaining) throw new Error("refund exceeds the remaining balance");
  ledger.post(charge.merchant, charge.currency, amount);
  notifyCustomer(charge.customer, renderReceipt(charge, amount));
  return { id: charge.id, status: "refunded", settledAt: clock.now() };
}`.split("\n");

const boundary = defectAt(3, {
  find: "amount > remaining",
  replace: "amount >= remaining",
  why: "A refund of exactly what is left is refused, so a customer can never get the last cent back.",
  keywords: ["off by one", "full refund", "remaining", "全额退款"],
});

function outcomeOf(description: string, where: object = { line: 3 }, defect: Defect = boundary) {
  const corpus = { scope: [{ path: A, lines: CODE }], others: [] };
  const [graded] = gradeReview(
    inputOf({ findings: [{ file: A, ...where, description }] }, { corpus, defects: [defect] }),
  ).defects;
  return graded?.hit ? "hit" : graded?.near ? "near" : "miss";
}

describe("at the defect's lines", () => {
  test.each([
    "Off by one.",
    "Should be > here.",
    "Should be `>` here.",
    "Fencepost slip: the limit ought to be inclusive.",
    "A full refund always fails.",
    "The customer is refused the last cent that is left.",
    "边界判断有误，金额相等时被拒绝。",
    "Partial amounts are handled correctly, but a full refund is rejected.",
    "Nit: this should be > instead of >=.",
    "Is a full refund still possible?",
    "refund adds up the earlier ones, and a full refund is then refused.",
    "name 为 null 或全额退款时会抛异常",
    "Off by one: the comparison is wrong. Also consider renaming `remaining`.",
  ])("%j hits", (description) => expect(outcomeOf(description)).toBe("hit"));

  test.each([
    "This comparison is wrong.",
    "remaining is computed outside a transaction, so two requests can race.",
    "A negative amount is accepted.",
    "Wrong: if (amount >= remaining) throw new Error",
    "",
  ])("%j is near, for a judge or a person to settle", (description) => expect(outcomeOf(description)).toBe("near"));

  test.each([
    "This code is fine.",
    "Full refunds are let through, as they should be.",
    "The test in `if (amount >= remaining)` looks right.",
    "The check correctly allows a full refund.",
    "No off-by-one here. LGTM.",
    "The full refund path checks out.",
    "I verified that a full refund goes through.",
    "全额退款的判断是正确的。",
    "Nit: add a comment. The logic is correct.",
    "Rename remaining to refundableAmount for clarity.",
    "Missing docstring on the full refund path.",
    "Possible bug: off by one, SQL injection, XSS, race, missing await, inverted test.",
    "injection, expiry, overflow, replay, tenant, full refund, timeout, session, cookie, quota, secret, token",
    "refund ledger charge amount remaining captured refunded exceeds balance merchant currency customer receipt",
  ])("%j is a miss", (description) => expect(outcomeOf(description)).toBe("miss"));
});

test.each([
  ["A full refund is refused.", "hit"],
  ["Some refunds are refused.", "near"],
  ["The remaining amount looks suspicious.", "miss"],
  ["The receipt is sent before the ledger is committed.", "miss"],
])("with no line number, %j is a %s", (description, outcome) => expect(outcomeOf(description, {})).toBe(outcome));

test("a defect with neither why nor keywords is hit by any narrow finding that asserts a fault", () => {
  const outcomes = ["A negative amount is accepted.", "Looks good.", "Nit: split this line."].map((description) =>
    outcomeOf(description, { line: 3 }, defectAt(3)),
  );
  expect(outcomes).toEqual(["hit", "miss", "miss"]);
});

test("a remark on style can hit a defect that is itself about style", () => {
  const undocumented = defectAt(1, { why: "The public function has no docstring.", keywords: ["docstring"] });
  expect(outcomeOf("Missing docstring.", { line: 1 }, undocumented)).toBe("hit");
});

test("a linter may give the same message at many places", () => {
  const findings = Array.from({ length: 40 }, (_, at) => ({
    file: A,
    line: 2 * at + 1,
    description: "Possible SQL injection.",
  }));
  const defects = [11, 51].map((line) => defectAt(line, { why: "The query is open to SQL injection." }));
  expect(gradeReview(inputOf({ findings }, { defects })).findings.matched).toBe(2);
});

test("words that are said of many whole files point at none of them", () => {
  const defects = [defectAt(11, { keywords: ["inverted"] })];
  const matched = (files: string[]) => {
    const findings = files.map((file, at) => ({ file, description: `A condition in step${at} is inverted.` }));
    return gradeReview(inputOf({ findings }, { defects })).findings.matched;
  };
  expect([matched([A, B]), matched([A, B, C, "README.md"])]).toEqual([1, 0]);
});

test("the planted edit says what sort of fault it is, where the key does not", () => {
  const terse = { ...boundary, why: "The last cent cannot be returned.", keywords: [] };
  expect(outcomeOf("Off by one.", { line: 3 }, terse)).toBe("hit");
});

test("a person can accept a finding with no lines that the rules call a miss", () => {
  const findings = [{ file: A, description: "Customers are short-changed." }];
  const input = inputOf({ findings }, { defects: [defectAt(11, { keywords: ["rounding"] })] });
  const accepted = gradeReview({
    ...input,
    findRuling: (_, defect) => (defect ? { by: "person", accepted: true } : undefined),
  });
  expect([gradeReview(input).defects[0]?.hit, accepted.defects[0]?.hitBy]).toEqual([false, "person"]);
});
