import { expect, test } from "vitest";
import { fingerprintLine } from "../../src/verify/line-fingerprint.ts";

// The expected values are those that GitHub's upload action gives.
test("a line's fingerprint is the one that GitHub works out", () => {
  expect(fingerprintLine("", 1)).toBe("c129715d7a2bc9a3:1");
  expect([1, 2, 3, 4].map((line) => fingerprintLine("a\r\nb\r\n\tc\r\nd", line))).toEqual([
    "271789c17abda88f:1",
    "54703d4cd895b18:1",
    "180aee12dab6264:1",
    "a23a3dc5e078b07b:1",
  ]);
});

test("lines with the same text after them are told apart by a count", () => {
  const text = "run(command, shell=True)\n".repeat(12);
  expect(fingerprintLine(text, 3)).toBe(fingerprintLine(text, 1).replace(/:1$/, ":3"));
});
