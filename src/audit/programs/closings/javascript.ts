import { closeTests, countBefore, type Found, listNear, readAtLines } from "./reader.ts";

/**
 * Jest and Vitest print a line about files and then a line about tests. A file that does not load fails only the first, so
 * either line alone is partial. `errors` are failures outside any test.
 */
function closeFilesAndTests(tool: string, at: number, files?: string, tests?: string, errors: string[] = []): Found {
  const lines = [files, tests, ...errors].filter((line) => line !== undefined);
  const count = (words: string): number => countBefore(tests ?? files ?? "", words);
  const counts = { passed: count("passed"), failed: count("failed"), skipped: count("skipped todo") };
  const closing = closeTests(tool, at, lines, counts, files?.includes("failed") || errors.length > 0);
  if (tests === undefined) delete closing.counts;
  return files && tests ? closing : { ...closing, isPartial: true };
}

export const jest = readAtLines(
  /Tests: +\d|Test Suites: |No tests found, /,
  /^(?:(Tests|Test Suites): +(?:\d+ [a-z]+, )*(?:\d+ of )?\d+ total|No tests found, exiting with code \d)$/,
  ([line, label], at, lines) => {
    if (!label) return closeTests("jest", at, [line]);
    if (label === "Tests") return closeFilesAndTests("jest", at, listNear(lines, at, 1, 0, /^Test Suites: /)[0], line);
    return lines[at + 1]?.startsWith("Tests:") ? undefined : closeFilesAndTests("jest", at, line);
  },
);

export const vitest = readAtLines(
  /Tests {2}|Test Files {2}|No test files found/,
  /^(?:(Tests|Test Files) {2}(?:\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\)|no tests)|No test files found, exiting with code \d)$/,
  ([line, label], at, lines) => {
    if (!label) return closeTests("vitest", at, [line]);
    if (label !== "Tests")
      return lines[at + 1]?.startsWith("Tests ") ? undefined : closeFilesAndTests("vitest", at, line);
    const [files] = listNear(lines, at, 1, 0, /^Test Files {2}/);
    return closeFilesAndTests("vitest", at, files, line, listNear(lines, at, 0, 2, /^(?:Type )?Errors {2}\d/));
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

/** Lines with which mocha, bun and Playwright stop before any test. */
export const noTests = readAtLines(
  /No test(?:s| files) found|Exception during run/,
  /^(?:(Error: No test files found\b.*)|(No tests found!)|(Error: No tests found\.?)|Exception during run: .*)$/,
  ([line, mocha, bun, playwright], at) =>
    closeTests(
      bun ? "bun test" : playwright ? "playwright" : "mocha",
      at,
      [line],
      undefined,
      !(mocha ?? bun ?? playwright),
    ),
);
