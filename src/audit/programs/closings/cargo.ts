import { type ClosingReader, closeTests, countBefore, type Found, joinClosings, readAtLines } from "./reader.ts";

const RESULT = /^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed;/;
const FAILURE = /^error: (?:(?:doc)?test failed, to rerun pass|\d+ targets? failed)/;
const FINISHED = /^Finished .* target\(s\) in /;
const NEXTEST = /^Summary \[ *[\d.]+s\] \d+(?:\/\d+)? tests? run: (.*)$/;

/** Cargo prints a result for each test program. Those of one run are added up. */
export const cargoTest: ClosingReader = {
  hint: /test result: |test failed, to rerun/,
  read(lines) {
    const found: Found[] = [];
    let run: Found[] = [];
    lines.forEach((line, at) => {
      if (RESULT.test(line) || FAILURE.test(line)) {
        const counts = {
          passed: countBefore(line, "passed"),
          failed: countBefore(line, "failed"),
          skipped: countBefore(line, "ignored"),
        };
        run.push(
          closeTests(
            "cargo test",
            at,
            [line],
            RESULT.test(line) ? counts : undefined,
            !line.startsWith("test result: ok"),
          ),
        );
      } else if (FINISHED.test(line) || NEXTEST.test(line)) {
        // Before its summary, nextest quotes the result of each failed test's own process.
        if (FINISHED.test(line)) found.push(...joinClosings(run));
        run = [];
      }
    });
    return [...found, ...joinClosings(run)].map((closing) => ({ ...closing, isPartial: true }));
  },
};

export const nextest = readAtLines(/Summary \[/, NEXTEST, ([line, totals = ""], at) =>
  closeTests("cargo nextest", at, [line], {
    passed: countBefore(totals, "passed"),
    failed: countBefore(totals, "failed timed exec"),
    skipped: countBefore(totals, "skipped"),
  }),
);

/** Clippy ends as the compiler does. Only the faults before that line tell them apart. */
export const cargoBuild: ClosingReader = {
  hint: /target\(s\) in |could not compile/,
  read(lines) {
    const isClippy =
      lines.some((line) => /clippy::|rust-clippy/.test(line)) && !lines.some((line) => line.startsWith("error[E"));
    return lines.flatMap((line, at): Found[] => {
      if (FINISHED.test(line)) return [{ tool: "cargo", purpose: "build", passed: true, lines: [line], at }];
      if (!line.startsWith("error: could not compile `")) return [];
      return [
        {
          tool: isClippy ? "cargo clippy" : "cargo",
          purpose: isClippy ? "lint" : "build",
          passed: false,
          lines: [line],
          at,
        },
      ];
    });
  },
};
