import { closeTests, countBefore, listNear, readAtLines } from "./reader.ts";

function countTests(line: string) {
  return {
    passed: countBefore(line, "passed"),
    failed: countBefore(line, "failed"),
    skipped: countBefore(line, "skipped todo"),
  };
}

export const jest = readAtLines(
  /Tests: +\d|Test Suites: |No tests found, /,
  /^(?:(Tests|Test Suites): +(?:\d+ [a-z]+, )*(?:\d+ of )?\d+ total|No tests found, exiting with code \d)$/,
  ([line, label], at, lines) => {
    if (!label) return closeTests("jest", at, [line]);
    if (label === "Test Suites") {
      if (lines[at + 1]?.startsWith("Tests:")) return undefined;
      return {
        tool: "jest",
        purpose: "tests",
        passed: !line.includes("failed") && line.includes("passed"),
        lines: [line],
        at,
      };
    }
    const suites = listNear(lines, at, 1, 0, /^Test Suites: /);
    return closeTests("jest", at, [...suites, line], countTests(line), suites.join().includes("failed"));
  },
);

export const vitest = readAtLines(
  /Tests {2}|Test Files {2}|No test files found/,
  /^(?:(Tests|Test Files) {2}(?:\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\)|no tests)|No test files found, exiting with code \d)$/,
  ([line, label], at, lines) => {
    if (!label) return closeTests("vitest", at, [line]);
    if (label === "Test Files") {
      if (lines[at + 1]?.startsWith("Tests ")) return undefined;
      return {
        tool: "vitest",
        purpose: "tests",
        passed: !line.includes("failed") && line.includes("passed"),
        lines: [line],
        at,
      };
    }
    const files = listNear(lines, at, 1, 0, /^Test Files {2}/);
    const errors = listNear(lines, at, 0, 2, /^(?:Type )?Errors {2}\d/);
    return closeTests(
      "vitest",
      at,
      [...files, line, ...errors],
      countTests(line),
      files.join().includes("failed") || errors.length > 0,
    );
  },
);

export const mocha = readAtLines(/\d passing \(/, /^\d+ passing \(\d+(?:ms|s|m|h)\)$/, ([line], at, lines) => {
  const shown = [line, ...listNear(lines, at, 0, 2, /^\d+ (?:pending|failing)$/)];
  const count = (word: string): number => countBefore(shown.join(" "), word);
  const closing = closeTests("mocha", at, shown, {
    passed: count("passing"),
    failed: count("failing"),
    skipped: count("pending"),
  });
  // The number of failures comes last, so it may have been cut unless a blank line ends the summary.
  return closing.passed && (lines[at + shown.length] !== "" || at + shown.length + 1 >= lines.length)
    ? { ...closing, isPartial: true }
    : closing;
});

export const nodeTest = readAtLines(/[#ℹ] fail \d/, /^[#ℹ] fail \d+$/, (_, at, lines) => {
  const shown = listNear(lines, at, 1, 3, /^[#ℹ] (?:pass|fail|cancelled|skipped|todo) \d+$/);
  const count = (words: string): number => countBefore(shown.join(" ").replace(/([a-z]+) (\d+)/g, "$2 $1"), words);
  const counts = { passed: count("pass"), failed: count("fail cancelled"), skipped: count("skipped todo") };
  if (!shown[0]?.includes("pass") && counts.failed === 0) return undefined;
  return closeTests("node --test", at, shown, counts);
});

export const bun = readAtLines(/\d fail\b/, /^\d+ fail$/, (_, at, lines) => {
  const shown = listNear(lines, at, 4, 1, /^\d+ (?:pass|skip|todo|fail|errors?)$/);
  const count = (words: string): number => countBefore(shown.join(" "), words);
  if (!shown[0]?.endsWith("pass") && count("fail") === 0) return undefined;
  return closeTests(
    "bun test",
    at,
    shown,
    { passed: count("pass"), failed: count("fail"), skipped: count("skip todo") },
    count("error errors") > 0,
  );
});

/** Its summary has a line for each outcome, and each is followed by the names of its tests. Only "passed" states a time. */
export const playwright = readAtLines(/\d passed \(/, /^\d+ passed \([\d.]+(?:ms|s|m|h)\)$/, ([line], at, lines) => {
  const shown = [line];
  let start = at - 1;
  for (; /^\d+ (?:failed|flaky|skipped|interrupted|did not run)$| › /.test(lines[start] ?? ""); start--) {
    if (!lines[start]?.includes(" › ")) shown.unshift(lines[start] ?? "");
  }
  const count = (words: string): number => countBefore(shown.join(" "), words);
  const counts = { passed: count("passed flaky"), failed: count("failed interrupted"), skipped: count("skipped did") };
  const closing = closeTests("playwright", at, shown, counts);
  // Failures come first, so `tail` may have cut them.
  return closing.passed && start < 0 ? { ...closing, isPartial: true } : closing;
});
