import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { claimInWords } from "../../src/claim/words.ts";

// These statements are never fitted to, and nobody who works on the rules should read them.
test.each(["unseen.jsonl", "fresh.jsonl"])(
  "in %s, 8 in 10 are right, 9 in 10 of those decided, and at most 1 in 50 is wrongly full",
  (name) => {
    const rows = readFileSync(new URL(name, import.meta.url), "utf8")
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
  },
);
