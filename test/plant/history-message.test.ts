import { expect, test } from "vitest";
import { classifyMessage, toWhy } from "../../src/plant/history/message.ts";

test.for([
  ["fix(cart): charge the last item", undefined],
  ["Don't round a refund twice", undefined],
  ["Stop at the last page\n\nFixes #12", undefined],
  ["Add missing check for an empty cart, to avoid a crash", undefined],
  ["feat: handle coupons", "not-a-fix"],
  ['Revert "fix: charge the last item"', "not-a-fix"],
  ["fix: add coupons", "feature"],
  ["Fix a typo in the cart", "docs"],
  ["[autofix] apply automated fixes", "formatting"],
  ["fix(types): narrow the total", "types"],
  ["Fix flaky tests", "tests"],
  ["fix: look up the price once\n\nThis is faster.", "refactor"],
  ["Fix the cart on Python 2.6", "compatibility"],
])("the message %j is read as %s", ([message = "", reason]) => {
  expect(classifyMessage(message)).toBe(reason);
});

test("a why keeps the author's words, and no trailer, link or template", () => {
  const message = [
    "[SHOP-7] Fix refunds of zero (#41)",
    "",
    "<!-- Say what you changed. -->",
    "## Description",
    "A refund of zero was sent to the bank. Closes #40.",
    "## Checklist",
    "- [x] I added tests",
    "I agree to the terms.",
    "",
    "Signed-off-by: A <a@example.com>",
  ].join("\r\n");
  expect(toWhy(message)).toBe("Fix refunds of zero. A refund of zero was sent to the bank.");
  expect(toWhy("Merge pull request #3 from a/b\n\nFix the sign\n\nCo-authored-by: A <a@example.com>")).toBe(
    "Fix the sign",
  );
});
