import { type ClosingReader, closeTests, countBefore, MAX_LINES, readAtLines } from "./reader.ts";

const RESULT = /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed;/;
const FAILURE = /^error: (?:(?:doc)?test failed, to rerun pass|\d+ targets? failed)/;

/** Cargo prints a result for each test program. Those of one run are added up. */
export const cargoTest: ClosingReader = {
  hint: /test result: |test failed, to rerun/,
  read(lines) {
    const runs: { at: number; shown: string[] }[] = [{ at: 0, shown: [] }];
    lines.forEach((line, at) => {
      const run = runs.at(-1);
      if (/^Finished .* target\(s\) in /.test(line)) runs.push({ at, shown: [] });
      else if (run && (RESULT.test(line) || FAILURE.test(line))) {
        run.shown.push(line);
        run.at = at;
      }
    });
    // nextest quotes the result of each failed test's own process.
    if (lines.some((line) => NEXTEST.test(line)) && !lines.some((line) => line.startsWith("Doc-tests "))) return [];
    return runs
      .filter(({ shown }) => shown.length > 0)
      .map(({ at, shown }) => {
        const count = (word: string): number => countBefore(shown.join(" "), word);
        const counts = { passed: count("passed"), failed: count("failed"), skipped: count("ignored") };
        const failures = shown.filter((line) => !line.startsWith("test result: ok"));
        const quoted = (failures.length > 0 ? failures : shown).slice(0, MAX_LINES);
        return { ...closeTests("cargo test", at, quoted, counts, failures.length > 0), isPartial: true };
      });
  },
};

const NEXTEST = /^Summary \[ *[\d.]+s\] \d+(?:\/\d+)? tests? run: (.*)$/;

export const nextest = readAtLines(/Summary \[/, NEXTEST, ([line, totals = ""], at) =>
  closeTests("cargo nextest", at, [line], {
    passed: countBefore(totals, "passed"),
    failed: countBefore(totals, "failed timed exec"),
    skipped: countBefore(totals, "skipped"),
  }),
);
