import { type ClosingReader, closeTests, countBefore, type Found } from "./reader.ts";

const OUTCOME = /^\d+ (?:failed|interrupted|flaky|skipped|did not run|passed \([\d.]+(?:ms|s|m|h)\))$/;
const TEST = / › /;

/** The summary has a line for each outcome, the failures first. Under some of these lines, their tests are named. */
export const playwright: ClosingReader = {
  hint: /\d passed \(\d[\d.]*[a-z]| › /,
  read(lines) {
    const found: Found[] = [];
    for (let start = 0; start < lines.length; start++) {
      if (!OUTCOME.test(lines[start] ?? "")) continue;
      let end = start + 1;
      while (OUTCOME.test(lines[end] ?? "") || TEST.test(lines[end] ?? "")) end++;
      const block = lines.slice(start, end);
      const shown = block.filter((line) => OUTCOME.test(line));
      if (shown.length < block.length || shown.some((line) => line.includes("passed"))) {
        const count = (words: string): number => countBefore(shown.join(" "), words);
        const counts = {
          passed: count("passed flaky"),
          failed: count("failed interrupted"),
          skipped: count("skipped did"),
        };
        const closing = closeTests("playwright", end - 1, shown, counts);
        // `tail` may have cut the failures.
        const isCut = start === 0 || TEST.test(lines[start - 1] ?? "");
        found.push(closing.passed && isCut ? { ...closing, isPartial: true } : closing);
      }
      start = end;
    }
    return found;
  },
};
