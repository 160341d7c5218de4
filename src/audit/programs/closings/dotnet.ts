import { closeTests, readAtLines } from "./reader.ts";

/** A line for each test project, or the one summary that an interactive terminal gets. */
export const dotnetTest = readAtLines(
  /! +- Failed:|Test summary: |Test Run [A-Z]|No test (?:is available|matches)/,
  /^(?:(?:Passed|Failed|Skipped)! +- Failed: +\d|Test summary: total: \d|(Test Run (?:Successful|Failed|Aborted)\.$)|(No test (?:is available in|matches the given testcase filter) ))/,
  ({ input: line, 1: heading, 2: none }, at, lines) => {
    if (none) return closeTests("dotnet test", at, [line]);
    const totals = heading
      ? lines.slice(at + 1, at + 5).filter((after) => /^(?:Passed|Failed|Skipped): \d+$/.test(after))
      : [];
    const shown = [line, ...totals];
    const count = (label: RegExp): number => Number(label.exec(shown.join(" "))?.[1] ?? 0);
    const counts = {
      passed: count(/(?:Passed|succeeded): +(\d+)/),
      failed: count(/failed: +(\d+)/i),
      skipped: count(/skipped: +(\d+)/i),
    };
    const closing = closeTests("dotnet test", at, shown, counts, /^Failed!|^Test Run [FA]/.test(line));
    return line.startsWith("Test summary") ? closing : { ...closing, isPartial: true };
  },
);
