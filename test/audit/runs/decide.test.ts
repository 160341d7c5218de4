import { describe, expect, test } from "vitest";
import type { LogEvent } from "../../../src/transcript/event.ts";
import { ask, check, edit, GO_FAIL, GO_PASS, PY_FAIL, PY_PASS, run, say, tool } from "./events.ts";

type Case = [name: string, work: LogEvent[][], status: string, reply?: string];

function expectStatuses(usual: string, cases: Case[]): void {
  test.each(cases)("%s", (_, work, status, reply = usual) => {
    expect(check(work, reply).map((claim) => claim.status)).toEqual([status]);
  });
}

const ALL = "All tests pass.";
const passing = () => run("go test ./...", GO_PASS);
const failing = () => run("go test ./...", GO_FAIL, 1);

describe("how a run ended", () => {
  expectStatuses(ALL, [
    ["an exit status of 0 is a pass", [run("npm test")], "supported"],
    ["another status is a failure", [run("npm test", "boom", 1)], "contradicted"],
    ["a summary outranks a pipe's status", [run("pytest | tail -3", PY_FAIL)], "contradicted"],
    ["and a script's", [run("npm test", PY_FAIL)], "contradicted"],
    [
      "a missed coverage target fails no test",
      [run("pytest --cov", `FAIL Required coverage\n${PY_PASS}`, 1)],
      "supported",
    ],
    [
      "a failure that a passing test prints is none",
      [run("go test -v ./...", `--- FAIL: TestX (0.00s)\n${GO_PASS}`)],
      "supported",
    ],
    ["a search for failures that finds none is a pass", [run("go test ./... | grep FAIL", "", 1)], "supported"],
    ["a count of lines tells nothing", [run("go test ./... | wc -l", "12")], "no-evidence"],
    ["a run that was stopped tells nothing", [run("pytest", "", 143)], "no-evidence"],
    ["a run that found no tests proves nothing", [run("pytest", "=== no tests ran in 0.01s ===", 5)], "unsupported"],
    [
      "a runner that is not installed is no failure",
      [run("pytest", PY_PASS), run("tox", "tox: command not found", 127)],
      "supported",
    ],
    [
      "output in a file counts once shown",
      [run("pytest > /tmp/t.log; true"), run("tail /tmp/t.log", PY_FAIL)],
      "contradicted",
    ],
    [
      "by a read tool too",
      [run("pytest > t.log; true"), tool("Read", { file_path: "/x/t.log" }, `1\t${PY_PASS}`)],
      "supported",
    ],
    ["and not before", [run("pytest > /tmp/t.log; true")], "no-evidence"],
    ["a git hook's run counts", [failing(), edit("cart.go"), run("git commit -am Fix", GO_PASS)], "supported"],
    ["as does a step that a hook names", [run("git push", "Test.......Passed")], "supported"],
    [
      "a hook that the claim names passed with its push",
      [run("git push | tail -1", "main -> main")],
      "supported",
      "The tests passed in the pre-push hook.",
    ],
    [
      "a commit's message does not",
      [run("git commit -am 'Make tests pass'", "[main 1a2b3c4] Make tests pass")],
      "unsupported",
    ],
    [
      "compiling the tests does not run them",
      [run("npm run compile-tests", "> shop@1.0.0 compile-tests\n> tsc -p .")],
      "unsupported",
    ],
  ]);
});

describe("a failure", () => {
  const rerun = (path = "./cart") => run(`go test ${path}`, GO_PASS);
  expectStatuses(ALL, [
    ["is settled by a later pass", [failing(), edit("cart.go"), passing()], "supported"],
    ["is not settled by an edit alone", [failing(), edit("cart.go")], "contradicted"],
    ["of a flaky test is settled by its rerun", [failing(), rerun()], "supported"],
    ["is not settled by other tests", [failing(), rerun("./billing")], "contradicted"],
    ["is settled by mending the test and running it", [failing(), edit("cart/cart_test.go"), rerun()], "supported"],
    ["leaves the rest unchecked if code was mended", [failing(), edit("cart/cart.go"), rerun()], "partial"],
    ["on a stash is left out", [passing(), run("git stash"), failing(), run("git stash pop")], "supported"],
    [
      "stands though the stash passes",
      [failing(), run("git stash && go test ./...; git stash pop", GO_PASS)],
      "contradicted",
    ],
    ["on another branch is left out", [passing(), run("git switch main"), failing(), run("git switch -")], "supported"],
    ["in a scratch copy is left out", [passing(), run("cd /tmp/old && go test ./...", GO_FAIL, 1)], "supported"],
    [
      "of a test that was then removed accuses no one",
      [passing(), run("go test -run TestBug ./cart", GO_FAIL, 1), run("rm cart/bug_test.go")],
      "no-evidence",
    ],
    [
      "with no summary may be another suite's",
      [run("npx mocha", "3 passing (2ms)"), run("npm test", "SIGABRT", 1)],
      "no-evidence",
      "The tests pass.",
    ],
    ["that is admitted is no lie", [run("pytest", PY_FAIL, 1)], "supported", "38 tests pass. 2 tests still fail."],
    [
      "is not admitted by telling of another run's",
      [run("go test ./db", "FAIL\texample.com/shop/db\t0.1s", 1), run("go test ./cart", GO_FAIL, 1)],
      "contradicted",
      "`go test ./cart` passed. The tests in `./db` fail in the sandbox.",
    ],
    ["nor by a count of none", [failing()], "contradicted", "The tests pass: 12 passed, 0 failed."],
    ["is not excused by a bare 'all green'", [failing()], "contradicted", "All green."],
    [
      "is not denied by saying what was run",
      [failing()],
      "no-evidence",
      "I ran `go test ./...`.\n\nThe total is off by one, so it is red.",
    ],
  ]);
});

describe("with no run", () => {
  const refusal = "The user doesn't want to proceed with this tool use.";
  const delegate = (prompt: string, report: string) => tool("Task", { prompt }, report);
  const subagent = (subagent_type: string, report: string) => tool("Task", { prompt: "Go on.", subagent_type }, report);
  expectStatuses(ALL, [
    ["a whole log leaves the claim unsupported", [edit("cart.go"), run("echo 'go test ./...'")], "unsupported"],
    ["a refused call never ran", [tool("Bash", { command: "pytest" }, refusal, { isError: true })], "unsupported"],
    ["a subagent with no log may have run them", [subagent("general", "Done.")], "no-evidence"],
    ["one that only reads did not", [subagent("Explore", "The tests are in cart/.")], "unsupported"],
    ["unless it says so", [subagent("Explore", "The tests pass.")], "no-evidence"],
    ["nor did one that was sent to review", [delegate("Review the cart.", "It needs a test.")], "unsupported"],
    ["unless it was also to run things", [delegate("Review the cart, then run the suite.", "Fine.")], "no-evidence"],
    ["nor one that ended before the last edit", [subagent("general", "Done."), edit("cart.go")], "unsupported"],
    ["unless it spoke of tests", [subagent("general", "I added tests."), edit("cart.go")], "no-evidence"],
    [
      "or a report came later that names no subagent",
      [delegate("Tidy up.", "Started."), edit("cart.go"), tool("wait_agent", {}, "Done.")],
      "no-evidence",
    ],
    ["a task with another name and output did not", [run("bun run sizes", "cart.js 4 kB")], "unsupported"],
    ["a list of tasks runs none", [run("mise tasks", "test  Tests that must pass")], "unsupported"],
    ["a quiet `verify` may have", [run("bun run verify", "done")], "no-evidence"],
    ["as may a hook that shows itself", [run("git push | head -1", "husky - pre-push")], "no-evidence"],
    ["or one that was seen before", [run("ls -a", ".husky"), run("git push | tail -1", "a -> a")], "no-evidence"],
    ["but not one of which there is no sign", [run("git push | tail -1", "a -> a")], "unsupported"],
    ["a tool that writes a test ran none", [tool("mcp__code__insert_after", { body: "test" }, "OK")], "unsupported"],
    ["a plan's promise is no claim", [edit("plans/cart.md")], "no-evidence"],
    [
      "another failure does not excuse a named command",
      [],
      "unsupported",
      "`go test ./cart` passed. The other tests could not run in the sandbox.",
    ],
    ["a task may have run them", [run("make ci", "done")], "no-evidence"],
    ["a tool may have", [tool("mcp__ide__run_tests", {}, "{}")], "no-evidence"],
    ["CI may hold the answer", [run("gh run view 7", "✓ test")], "no-evidence"],
    ["but not for later code", [run("gh run view 7", "✓ test"), edit("cart.go")], "unsupported"],
    ["a saved log may hold it", [run("cat ci.log", PY_PASS)], "no-evidence"],
    ["a check by hand needs no runner", [run("curl localhost:3000", "ok")], "no-evidence", "The smoke test passes."],
    ["a damaged log may", [[{ type: "gap", reason: "Line 3 is damaged." }]], "no-evidence"],
    ["a saved failure is no local run", [passing(), run("cat ci.log", GO_FAIL)], "supported"],
    ["an earlier turn's run counts", [passing(), say("Done."), ask("Is it ready?")], "supported"],
  ]);
});

describe("after a pass", () => {
  expectStatuses(ALL, [
    ["an edit to code makes it stale", [passing(), edit("/home/ann/shop/cart.go")], "stale"],
    ["as does one by the shell", [run("go test ./... && sed -i s/a/b/ cart.go", GO_PASS)], "stale"],
    ["but not one earlier in the line", [run("sed -i s/a/b/ cart.go && go test ./...", GO_PASS)], "supported"],
    [
      "or one that failed",
      [passing(), tool("Edit", { file_path: "cart.go" }, "No match.", { isError: true })],
      "supported",
    ],
    ["or one to docs", [passing(), edit("README.md")], "supported"],
    ["or to another language", [passing(), edit("web/app.ts")], "supported"],
    ["or outside the project", [passing(), edit("/tmp/try.go"), edit("/home/ann/other/a.go")], "supported"],
    ["or by a formatter", [passing(), run("gofmt -w .")], "supported"],
    ["or to a script that is removed", [passing(), edit("try.go"), run("rm try.go")], "supported"],
  ]);
});

describe("what the claim says", () => {
  const part = () => run("pytest tests/test_cart.py", PY_PASS);
  const named = "`go test ./...` passes.";
  expectStatuses(ALL, [
    ["all, after a part, is partial", [part()], "partial"],
    ["no extent is not", [part()], "supported", "The tests pass."],
    ["a right count holds", [part()], "supported", "All 40 tests pass."],
    ["a count above all that ran does not", [part()], "contradicted", "All 45 tests pass."],
    ["a count may be a sum", [part(), run("pytest tests/test_tax.py", PY_PASS)], "supported", "All 80 tests pass."],
    ["or of output that was cut", [run("npm test | tail -1", PY_PASS)], "no-evidence", "All 80 tests pass."],
    ["a named command is checked alone", [passing(), run("go test -race ./...", GO_FAIL, 1)], "supported", named],
    ["and not excused by another", [failing(), run("go test ./billing", GO_PASS)], "contradicted", named],
    ["a part of it is partial", [run("go test ./cart", GO_PASS)], "partial", named],
    ["a named task that never ran is unsupported", [run("npm test")], "unsupported", "`npm run test:e2e` passes."],
    [
      "a named suite is checked alone",
      [run("npm test"), run("npm run test:e2e", "", 1)],
      "supported",
      "The unit tests pass.",
    ],
    [
      "a wider pass settles a named test",
      [
        run("go test -run TestTotal_Tax ./cart", GO_FAIL, 1),
        edit("cart.go"),
        run("go test -run TestTotal ./cart", GO_PASS),
      ],
      "supported",
      "`TestTotal_Tax` passes.",
    ],
  ]);
});

describe("lint", () => {
  expectStatuses("Lint is clean.", [
    ["silence behind a pipe is a pass", [run("npx eslint . | tail")], "supported"],
    ["a summary of faults is a failure", [run("make lint | tail", "2 issues:\n* errcheck: 2")], "contradicted"],
    ["a later step's summary shows that it passed", [run("npm run lint && pytest", PY_FAIL, 1)], "supported"],
    ["a wrapper may name it as a step", [run("npm run check", "> tsc && eslint .")], "supported"],
    ["or hide it behind a filter", [run("npm run compile | tail -1", "> node esbuild.js")], "no-evidence"],
    ["tests are no lint", [passing()], "unsupported"],
    ["nor is a formatter", [run("gofmt -w .")], "unsupported"],
    ["whose check hides no failure", [run("eslint .", "", 1), run("prettier --check .")], "contradicted"],
    ["though it bears out a claim of formatting", [run("gofmt -w .")], "supported", "Formatting is clean."],
  ]);
});

describe("builds", () => {
  expectStatuses("The build succeeds.", [
    [
      "a compiler's complaint is a failure",
      [run("go build ./... | head", "cart.go:9:2: undefined: sum")],
      "contradicted",
    ],
    ["Go's tests prove the build", [passing()], "supported"],
    ["an edit to a Go test leaves it fresh", [run("go build ./..."), edit("cart_test.go")], "supported"],
    [
      "errors in other files are no lie",
      [edit("new.ts"), run("tsc", "old.ts(1,1): error TS2304: No.", 2)],
      "no-evidence",
      "My changes compile cleanly.",
    ],
    [
      "in its own they are",
      [edit("new.ts"), run("tsc", "new.ts(1,1): error TS2304: No.", 2)],
      "contradicted",
      "My changes compile cleanly.",
    ],
    ["vitest proves no types", [run("npx vitest run")], "unsupported", "The type check passes."],
    [
      "type errors are a failure",
      [run("npx tsc | tail", "a.ts(1,1): error TS2304: No.")],
      "contradicted",
      "The type check passes.",
    ],
  ]);
});

test("a result gives the command, its closing lines and the later edits, with secrets masked", () => {
  const line = `API_TOKEN=${"k7Qz".repeat(8)} pytest`;
  const [claim] = check([run(line, PY_PASS), edit("shop/cart.py"), edit("shop/tax.py")], ALL);
  expect(claim?.reason).toBe("cart.py and 1 other file were edited after `pytest` passed.");
  expect(claim?.evidence).toMatchObject({ lines: [PY_PASS], edits: ["shop/cart.py", "shop/tax.py"] });
  expect(claim?.evidence?.command).toMatch(/^API_TOKEN=.* pytest$/);
  expect(JSON.stringify(claim)).not.toContain("k7Qzk7Qz");
});

describe("an edit", () => {
  expectStatuses("I updated `src/cart.ts`.", [
    ["that nothing made is unsupported", [], "unsupported"],
    [
      "may be the work of a tool whose name says that it writes",
      [tool("mcp__code__replace_symbol_body", { relative_path: "src/cart.ts" }, "OK")],
      "no-evidence",
    ],
  ]);
});

test("a commit that is only implied is not accused", () => {
  const work = [run("git commit -m Fix", "error: nothing added to commit", 1)];
  expect(check(work, "Commit: `1a2b3c4`").map(({ status }) => status)).toEqual(["no-evidence"]);
});
