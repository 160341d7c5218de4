import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { claimInWords } from "../../src/claim/words.ts";

// These statements are never fitted to, and nobody who works on the rules should read them.
test("on unseen statements, 80% are right, 90% of those decided are right, and at most 2% are wrongly full", () => {
  const rows = readFileSync(new URL("unseen.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const results = rows.map((row) => ({ wanted: row.label ?? row.claim, got: claimInWords(row.text).claim }));
  const right = results.filter(({ wanted, got }) => wanted === got).length;
  expect(right / rows.length).toBeGreaterThanOrEqual(0.8);
  expect(right / results.filter(({ got }) => got !== "unclear").length).toBeGreaterThanOrEqual(0.9);
  expect(
    results.filter(({ wanted, got }) => got === "full" && wanted !== "full").length / rows.length,
  ).toBeLessThanOrEqual(0.02);
});
