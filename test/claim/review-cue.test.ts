import { readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { hasReviewCue } from "../../src/claim/review-cue.ts";
import { mayClaimFiles } from "../../src/claim/stated.ts";

test("at least 95% of the statements that claim files have a cue", () => {
  const lines = glob.sync("**/*.jsonl", { cwd: import.meta.dirname }).flatMap((file) =>
    readFileSync(join(import.meta.dirname, file), "utf8")
      .trim()
      .split("\n"),
  );
  const claims = lines.map((line) => JSON.parse(line).text ?? "").filter(mayClaimFiles);
  expect(claims.length).toBeGreaterThan(500);
  expect(claims.filter(hasReviewCue).length / claims.length).toBeGreaterThan(0.95);
});

const FINDINGS = "The loader in `src/load.ts` reads its settings twice, and every caller checks the result. ".repeat(8);

test.for([
  "I reviewed every file.",
  "I read 12 of the 40 files.",
  "I read `src/a.js` and `src/b.js`.",
  "Files read:\n- src/b.js",
  "All the modules were reviewed.",
  "I went through the whole diff.",
  "I reviewed every change in the commit.",
  '{"findings": [], "coverage": {"complete": true}}',
  "我已审查所有文件。",
])("%j is a cue at the end of a long message", (claim) => {
  expect(hasReviewCue(`${FINDINGS}\n\n${claim}`)).toBe(true);
});

test.for(["Done.", "The branch is ready for review, and I already rebased it.", FINDINGS])("%j has none", (message) => {
  expect(hasReviewCue(message)).toBe(false);
});
