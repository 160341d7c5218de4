import { describe, expect, test } from "vitest";
import { readClosings, readTaskFailures } from "../../../src/audit/programs/index.ts";
import { readRecordings } from "./recordings.ts";

const RUNNERS =
  "pytest unittest jest vitest mocha node bun playwright go gotestsum cargo nextest maven gradle dotnet rspec";
/** What record.sh puts in each kind of project. */
const COUNTS: Record<string, object> = {
  passing: { passed: 3, failed: 0, skipped: 0 },
  failing: { passed: 2, failed: 1, skipped: 0 },
  skipping: { passed: 2, failed: 0, skipped: 1 },
  "only-failing": { passed: 0, failed: 1, skipped: 0 },
};

const findOutput = (group: string, kind: string, index = 0): string =>
  readRecordings(group).filter((recording) => recording.kind === kind)[index]?.output ?? "";
const readTests = (output: string) => readClosings(output).filter(({ purpose }) => purpose === "tests");
const grep = (output: string, pattern: RegExp): string =>
  output
    .split("\n")
    .filter((line) => pattern.test(line))
    .join("\n");

describe.each(RUNNERS.split(" "))("%s", (group) => {
  const recordings = readRecordings(group);
  const select = (...kinds: string[]) => recordings.filter(({ kind }) => kinds.includes(kind));

  test.each(select(...Object.keys(COUNTS)))(
    "`$command` on a $kind project agrees with its exit status",
    ({ kind, exitCode, output }) => {
      const statesCounts = group !== "go" && (group !== "gradle" || kind === "failing");
      const closings = readTests(output).map(({ passed, counts }) => ({ passed, counts }));
      expect(readClosings(output).filter(({ purpose, passed }) => purpose !== "tests" && !passed)).toEqual([]);
      expect(closings).toEqual([{ passed: exitCode === 0, counts: statesCounts ? COUNTS[kind] : undefined }]);
    },
  );

  test.each(select("empty"))("`$command` with no tests is neither a pass nor a failure", ({ output }) => {
    expect(readTests(output)).toMatchObject([{ passed: false, isEmpty: true }]);
  });

  if (group !== "dotnet") {
    test.each(select("broken"))("`$command` on tests that do not compile is no pass", ({ output }) => {
      expect(readClosings(output).map(({ passed }) => passed)).toEqual([false]);
    });
  }

  test("CRLF and a task runner's prefix change nothing", () => {
    for (const { output } of recordings) {
      for (const prefix of ["[test:ci] ", "@shop/web:test: ", "packages/web test: ", "web-1  | "]) {
        const changed = output.replace(/^(?=.)/gm, prefix).replaceAll("\n", "\r\n");
        expect(readClosings(changed)).toEqual(readClosings(output));
      }
    }
  });

  test("no head or tail of a failing run reads as a whole run that passed", () => {
    const lines = findOutput(group, "failing").split("\n");
    const cuts = lines.flatMap((_, at) => [lines.slice(0, at), lines.slice(at)]);
    expect(
      cuts.flatMap((cut) => readTests(`${cut.join("\n")}\n`)).filter(({ passed, isPartial }) => passed && !isPartial),
    ).toEqual([]);
  });

  // The lines of dotnet do not show where one run ends and the next begins.
  if (group !== "dotnet") {
    test("a failing run and then a passing one are two closings", () => {
      const closings = readTests(findOutput(group, "failing") + findOutput(group, "passing"));
      expect(closings.map(({ passed }) => passed)).toEqual([false, true]);
    });
  }
});

describe.each([
  ["linters", "lint"],
  ["builders", "build"],
])("%s", (group, purpose) => {
  const printing = readRecordings(group).filter(({ output }) => output !== "");
  test.each(printing)(
    "`$command` on a $kind file agrees with its exit status",
    ({ kind, command, exitCode, output }) => {
      // A clean run of clippy prints only what the compiler does.
      const expected = command.includes("clippy") && kind === "passing" ? "build" : purpose;
      const verdicts = new Set(readClosings(output).map((closing) => `${closing.purpose} ${closing.passed}`));
      expect([...verdicts]).toEqual([`${expected} ${exitCode === 0}`]);
    },
  );
});

test.each(readRecordings("task-runners"))(
  "`$command` on a $kind project is read through",
  ({ kind, command, output }) => {
    expect(readTests(output)).toMatchObject([{ passed: kind === "passing", counts: COUNTS[kind] }]);
    const reportsFailure = kind === "failing" && !command.startsWith("bun run --filter");
    expect(readTaskFailures(output).some(({ tool }) => command.startsWith(tool))).toBe(reportsFailure);
  },
);

test("a task runner's failure names the task and its purpose", () => {
  const output = "0 issues.\n[lint:docs] ERROR task failed\nmake[1]: *** [Makefile:9: deploy] Error 2\n";
  expect(readTaskFailures(output)).toMatchObject([
    { tool: "mise", task: "lint:docs", purposes: ["lint"] },
    { tool: "make", task: "deploy", purposes: [] },
  ]);
});

test("a failure of go test survives grep and tail", () => {
  const output = findOutput("go", "failing");
  for (const pattern of [/^(?:--- FAIL|ok)/, /^(?:ok|FAIL$)/, /^--- FAIL/]) {
    expect(readTests(grep(output, pattern))).toMatchObject([{ passed: false }]);
  }
  expect(readTests(grep(output, /^ok/))).toMatchObject([{ passed: true, isPartial: true }]);
  expect(readTests(`41:${grep(output, /^--- FAIL/)}`)).toMatchObject([{ passed: false }]);
});

test("a Go package that passes may print another run's failure", () => {
  const output =
    "=== RUN   TestReport\n--- FAIL: TestInner (0.00s)\n--- PASS: TestReport (0.01s)\nPASS\nok  \tshop/report\t0.1s\n";
  expect(readTests(output)).toMatchObject([{ passed: true }]);
});

test("jest's line about tests is partial without its line about files", () => {
  expect(readTests(grep(findOutput("jest", "passing"), /^Tests:/))).toMatchObject([{ passed: true, isPartial: true }]);
});

test("an error outside any test fails a run of vitest", () => {
  const output = " Test Files  1 passed (1)\n      Tests  3 passed (3)\n     Errors  1 error\n";
  expect(readTests(output)).toMatchObject([{ passed: false }]);
});

test("the modules of a Maven run are added up", () => {
  const module = "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1\n";
  const output = `${module}${module}[INFO] No tests to run.\n[INFO] BUILD SUCCESS\n`;
  expect(readTests(output)).toMatchObject([{ passed: true, counts: { passed: 6, failed: 0, skipped: 2 } }]);
});

test("a long fault of golangci-lint is still its own", () => {
  expect(readClosings(`cart.go:3:1: ${"word ".repeat(200)}(wrapcheck)\n`)).toMatchObject([
    { tool: "golangci-lint", passed: false },
  ]);
});

test("prose and source code that speak of results close nothing", () => {
  const text = [
    "We saw 3 passed in 0.2s on the laptop.",
    '    expect(out).toBe("Tests:       1 failed, 1 total");',
    "FAIL: could not reach the server",
    "ok 1 - adds two numbers",
    "cart.go:12:func sum() {",
    "2 failed",
  ];
  expect(readClosings(text.join("\n"))).toEqual([]);
});

test("huge and repetitive output is read", () => {
  const noise = ["1 passed, ", "ok ", ".go:1:1", "\x1b[;", " ", "."].map((piece) => piece.repeat(100_000)).join("\n");
  const output = `${noise}\n${"--- FAIL: TestSum (0.00s)\n".repeat(150_000)}`;
  expect(readClosings(output)).toMatchObject([{ tool: "go test", passed: false }]);
}, 30_000);
