import { expect, test } from "vitest";
import type { LogEvent } from "../../../src/transcript/event.ts";
import { check, GO_FAIL, PY_FAIL, run } from "./events.ts";

const judge = (work: LogEvent[][], reply: string) =>
  check(work, reply).find(({ kind }) => kind === "tests")?.status ?? "no claim";
const FILLER = "\n\nThe cart now rounds once.\nPrices stay in cents.\n\n";

test.each([
  ["Tests pass. Two tests still fail on rounding.", "supported"],
  [`Tests pass.${FILLER}There are 2 failures left in the tests.`, "supported"],
  [`Tests pass.${FILLER}The test test_total fails.`, "supported"],
  [`Tests pass.${FILLER}An unrelated test still fails.`, "no-evidence"],
  [`Tests pass.${FILLER}These fail:\n- test_total`, "no-evidence"],
  [`Tests pass.${FILLER}I fixed the parser, and 2 tests in tax fail on main.`, "supported"],
  [`Tests pass.${FILLER}The tax tests failed because there is no database.`, "no-evidence"],
  [`Tests pass.${FILLER}Failures in tax are not related to my change.`, "no-evidence"],
  [`The tests failed on an empty basket.${FILLER}Tests pass.`, "contradicted"],
  ["Tests pass. The one new test fails without the fix.", "contradicted"],
  [`Tests pass.${FILLER}The linter still reports 3 errors.`, "contradicted"],
])("after a failed run, %j is %s", (reply, status) => {
  expect(judge([run("pytest", PY_FAIL, 1)], reply)).toBe(status);
});

test.each([
  ["tickets show 12", "Done when: all tests pass", "Tests pass.", "unsupported"],
  ["./gate", "all tests pass", "Tests pass.", "no-evidence"],
  ["npm run docs:check", "$ node links.js\nno dead links", "`npm test` passed.", "unsupported"],
  ["npm run check:all", "$ node gate.js\ndone", "`npm test` passed.", "no-evidence"],
  ["gh pr checks 4", "unit  pass", "Tests pass.", "no-evidence"],
  ["gh pr checks 4", "unit  pass", "Tests pass locally.", "unsupported"],
  ["gh pr checks 4", "unit  pass", "`npm test` passed.", "unsupported"],
])("with no run but %j, which printed %j, %j is %s", (line, output, reply, status) => {
  expect(judge([run(line, output)], reply)).toBe(status);
});

test.each([
  ["go test ./...; go test ./cart", "`go test ./...` passes.", "contradicted"],
  ["go test ./...; go test ./tax", "`go test ./tax` passes.", "no-evidence"],
  ["go test ./...; go test -race ./...", "`go test ./...` passes.", "no-evidence"],
  ["go test -race ./...", "The entire race suite is green.", "contradicted"],
  ["go test ./...", "The entire tax suite is green.", "no-evidence"],
])("after one failure in %j, %j is %s", (line, reply, status) => {
  expect(judge([run(line, GO_FAIL, 1)], reply)).toBe(status);
});
