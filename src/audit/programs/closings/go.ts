import { type ClosingReader, closeTests, countBefore, type Found, MAX_LINES } from "./reader.ts";

const PACKAGE =
  /^(ok|FAIL|\?)\s+([\w./~@+-]+)\s+(?:[\d.]+s\b|\(cached\)|\[(?:build failed|setup failed|no test files)\])/;
const TEST = /^--- (PASS|FAIL): \S+ \([\d.]+s\)$/;
const GOTESTSUM = /^DONE (?:\d+ runs, )?(\d+) tests?(?:, \d+ [a-z]+)* in [\d.hms]+$/;

/** `go test` prints no totals. A run ends at a package that was already named, or with the output. */
interface Run {
  at: number;
  packages: Map<string, string>;
  /** The lines of single tests, and the bare `FAIL` that ends a run. */
  tests: string[];
}

export const goTest: ClosingReader = {
  hint: /ok(?: {2}|\t| \S+ +[\d(])|FAIL|--- PASS|no test files|DONE \d/,
  read(lines) {
    const found: Found[] = [];
    let run = startRun();
    /** The lines of tests since the last package's. */
    let pending: string[] = [];
    let isVerbose = false;
    lines.map(unwrapJson).forEach((line, at) => {
      const name = PACKAGE.exec(line)?.[2];
      if (line.startsWith("=== RUN")) isVerbose = true;
      else if (GOTESTSUM.test(line)) {
        // After `--rerun-fails`, the totals count failures that later passed, so they settle nothing.
        if (line.includes(" runs, ")) found.length = 0;
        else found.push(closeGotestsum(line, at));
        [run, pending] = [startRun(), []];
      } else if (name !== undefined) {
        // In whole verbose output, a package that passed may have quoted another run. Otherwise `grep` took its own line.
        const failures = isVerbose && !isFailure(line) ? [] : pending.filter(isFailure).slice(0, MAX_LINES);
        if (!isFailure(line)) run.tests.push(...failures);
        if (run.packages.has(name)) {
          found.push(...closeRun(run));
          run = startRun();
        }
        if (isFailure(line)) run.tests.push(...failures);
        run.packages.set(name, line);
        [run.at, pending, isVerbose] = [at, [], false];
      } else if (TEST.test(line) || (line === "FAIL" && run.packages.size + pending.length > 0)) {
        (line === "FAIL" && pending.length === 0 ? run.tests : pending).push(line);
        run.at = at;
      }
    });
    return [...found, ...closeRun({ ...run, tests: run.tests.concat(pending) })];
  },
};

function startRun(): Run {
  return { at: 0, packages: new Map(), tests: [] };
}

function closeGotestsum(line: string, at: number): Found {
  const [failed, skipped] = [countBefore(line, "failure failures"), countBefore(line, "skipped")];
  const counts = { passed: Math.max(0, countBefore(line, "test tests") - failed - skipped), failed, skipped };
  return closeTests("gotestsum", at, [line], counts, countBefore(line, "error errors") > 0);
}

function closeRun({ at, packages, tests }: Run): Found[] {
  const all = [...tests, ...packages.values()];
  if (all.length === 0) return [];
  const failures = [...new Set(all.filter(isFailure))];
  const passes = all.filter((line) => /^(?:ok|--- PASS)/.test(line) && !line.includes("[no tests to run]"));
  const shown = [failures, passes, all].find((some) => some.length > 0) ?? [];
  const isEmpty = failures.length + passes.length === 0;
  const passed = failures.length === 0 && !isEmpty;
  return [
    {
      tool: "go test",
      purpose: "tests",
      passed,
      lines: shown.slice(-MAX_LINES),
      ...(isEmpty && { isEmpty }),
      isPartial: true,
      at,
    },
  ];
}

function isFailure(line: string): boolean {
  return /^(?:--- )?FAIL/.test(line);
}

/** `go test -json` holds each line of the plain output in a record. */
function unwrapJson(line: string): string {
  const text = line.startsWith('{"') ? /"Action":"output".*"Output":"(.*)\\n"/.exec(line)?.[1] : undefined;
  return text?.replaceAll("\\t", "\t").trim() ?? line;
}
