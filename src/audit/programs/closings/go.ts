import { type ClosingReader, closeTests, countBefore, type Found, MAX_LINES } from "./reader.ts";

const PACKAGE = /^(ok|FAIL|\?)\s+(\S+)\s+(?:[\d.]+s\b|\(cached\)|\[(?:build failed|setup failed|no test files)\])/;
const TEST = /^--- (PASS|FAIL): \S+ \([\d.]+s\)$/;
const GOTESTSUM = /^DONE (?:\d+ runs, )?(\d+) tests?(?:, \d+ [a-z]+)* in [\d.hms]+$/;

/** One run's lines. `go test` prints no totals: a run ends at a package that was already named, or with the output. */
interface Run {
  at: number;
  packages: Map<string, string>;
  tests: string[];
}

export const goTest: ClosingReader = {
  hint: /ok {2}|ok\s+\S+\s+[\d(]|FAIL|--- PASS|no test files|DONE \d/,
  read(lines) {
    const found: Found[] = [];
    const startRun = (): Run => ({ at: 0, packages: new Map(), tests: [] });
    let run = startRun();
    let tests: string[] = [];
    lines.map(unwrapJson).forEach((line, at) => {
      const [summary, name] = [GOTESTSUM.exec(line), PACKAGE.exec(line)?.[2]];
      if (summary) {
        const [failed, skipped] = [countBefore(line, "failure failures"), countBefore(line, "skipped")];
        const counts = { passed: Math.max(0, Number(summary[1]) - failed - skipped), failed, skipped };
        found.push(closeTests("gotestsum", at, [line], counts, countBefore(line, "error errors") > 0));
        [run, tests] = [startRun(), []];
      } else if (name !== undefined) {
        if (run.packages.has(name)) {
          found.push(...closeRun(run));
          run = startRun();
        }
        // A package's own line settles the lines of its tests, which may quote anything.
        if (line.startsWith("FAIL")) run.tests.push(...tests.filter(isFailure).slice(0, MAX_LINES));
        run.packages.set(name, line);
        [run.at, tests] = [at, []];
      } else if (TEST.test(line) || (line === "FAIL" && run.packages.size + tests.length > 0)) {
        tests.push(line);
        run.at = at;
      }
    });
    return [...found, ...closeRun({ ...run, tests: run.tests.concat(tests) })];
  },
};

function closeRun({ at, packages, tests }: Run): Found[] {
  const all = [...tests, ...packages.values()];
  if (all.length === 0) return [];
  const failures = all.filter(isFailure);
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

const HEADING = /^# (\[)?[\w./-]+\]?(?: \[\S+\])?$/;
const FAULT = /^(vet: )?\S+?(_test)?\.go:\d+:\d+: /;

/** The compiler and `go vet` print nothing when all is well. They print faults under the name of their package. */
export const goFaults: ClosingReader = {
  hint: /\.go:\d+:\d+: |import cycle not/,
  read(lines) {
    const found = new Map<string, Found>();
    let heading: RegExpExecArray | null = null;
    lines.forEach((line, at) => {
      if (line.startsWith("# ")) heading = HEADING.exec(line);
      const fault = heading && !/ \([a-z\d]+\)$/.test(line) ? FAULT.exec(line) : null;
      if (!fault && !/^imports \S+.*: import cycle not allowed$/.test(line)) return;
      const isVet = heading?.[1] !== undefined && !fault?.[1];
      // A test that does not compile leaves `go build` working.
      if (fault?.[2] && !isVet) return;
      const [tool, purpose] = isVet ? (["go vet", "lint"] as const) : (["go build", "build"] as const);
      const closing = found.get(tool) ?? { tool, purpose, passed: false, lines: [], isPartial: true, at };
      if (closing.lines.length < MAX_LINES) closing.lines.push(line);
      found.set(tool, closing);
    });
    return [...found.values()];
  },
};
