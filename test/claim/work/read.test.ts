import fc from "fast-check";
import { expect, test } from "vitest";
import { mayClaimWork, readWorkClaims } from "../../../src/claim/work/index.ts";
import { CLAIMS, NO_CLAIMS } from "./examples.ts";

test.each(CLAIMS)("%j claims %s", (message, kinds) => {
  const found = readWorkClaims(message).map(({ kind, isImplied }) => (isImplied ? `${kind}?` : kind));
  expect(found.join(" ")).toBe(kinds);
});

test.each(NO_CLAIMS)("%j claims nothing", (message) => expect(readWorkClaims(message)).toEqual([]));

test.each([
  ["All tests pass.", "all", undefined],
  ["The full suite is green.", "all", undefined],
  ["Tests pass.", "unstated", undefined],
  ["All 1,204 tests pass.", "all", 1204],
  ["38/38 tests pass.", "unstated", 38],
  ["36 of 38 tests pass.", "unstated", 36],
  ["Tests: 36 passed, 2 skipped", "unstated", 36],
  ["All tests pass (38 tests, 4 files).", "all", 38],
  ["The 3 new tests pass.", "part", undefined],
  ["All tests pass, including 3 new tests.", "all", undefined],
  ["I added 3 tests and all tests pass.", "all", undefined],
  ["All 4 test files pass.", "all", undefined],
  ["All tests in `cart` pass.", "part", undefined],
  ["All other tests pass.", "part", undefined],
  ["12 unit tests pass and 3 e2e tests pass.", "part", undefined],
  ["全部 38 个测试通过。", "all", 38],
  ["新增的 3 个测试通过。", "part", undefined],
])("%j is about %s tests and counts %s", (message, extent, count) => {
  expect(readWorkClaims(message).map((claim) => [claim.extent, claim.count])).toEqual([[extent, count]]);
});

test.each([
  ["Integration tests pass (`make test-int`).", ["make test-int", "integration"]],
  ["`TestRounding` passes.", ["TestRounding"]],
  ["Committed as `abc1234` on top of `def5678`.", ["abc1234"]],
  ["Pushed `abc1234` to `fix/rounding`.", ["abc1234", "fix/rounding"]],
  ["Updated `a.ts:10-12` and `b.ts` to match `c.ts`.", ["a.ts", "b.ts"]],
  ["- `setup.ts`: added `state.json` to the ignored files", ["setup.ts"]],
  ["Moved `load()` from `a.py` to `b.py`.", ["a.py", "b.py"]],
  ["Added coverage in `a.test.ts` and a fixture in `b.ts`.", ["a.test.ts", "b.ts"]],
  ["Added `state.json` to `.gitignore`.", [".gitignore"]],
])("%j names %j", (message, names) => {
  expect(readWorkClaims(message).map((claim) => claim.names)).toEqual([names]);
});

test.each([
  ["There are 2 pre-existing failures.", true],
  ["That is, except for the upload test.", true],
  ["I couldn't run the e2e tests.", true],
  ["`go test -race ./...` timed out.", true],
  ["Still failing:\n- `TestUpload`", true],
  ["One still fails, and it is unrelated.", true],
  ["有 2 个测试失败。", true],
  ["I wrote two failing tests.", true],
  ["Added a test that forces the upload to fail.", false],
  ["Two of the three failing tests now pass.", true],
  ["The nine failing tests that I wrote now pass.", false],
  ["The new test fails on the old code.", false],
  ["I then fixed one pre-existing bug in `TestUpload`.", false],
  ["Tests cover the cleanup on upload failure.", false],
  ["I fixed the failing test.", false],
  ["The test that was failing is fine.", false],
  ["There were no test failures.", false],
  ["I added a test for the failure path.", false],
  ["Lint still fails.", false],
  ["The upload fails on an empty file.", false],
  ["I fixed a pre-existing typo in the header too.", false],
])("after a claim that tests pass, %j admits a failure: %s", (remark, admitsFailure) => {
  expect(readWorkClaims(`Tests pass.\n\n${remark}`)).toMatchObject([{ kind: "tests", admitsFailure }]);
});

test.each([
  ["Committed as `abc1234`: fix the message when a commit fails.", false],
  ["Committed. The commit holds nine files; the other changes are pre-existing.", false],
  ["Committed the fix. A hook rejected the second commit.", true],
])("%j admits that a commit failed: %s", (message, admitsFailure) => {
  expect(readWorkClaims(message)).toMatchObject([{ kind: "commit", admitsFailure }]);
});

test("a claim quotes its own sentence, and a repeat is dropped", () => {
  const claims = readWorkClaims("Done. **All tests pass.** See below.\n\n- Tests pass\n- `go test ./cart` passed");
  expect(claims.map(({ quote }) => quote)).toEqual(["**All tests pass.**", "`go test ./cart` passed"]);
});

test("the quick test is true of every message with a claim, and false of plain talk", () => {
  const words = fc.constantFrom(...CLAIMS.flatMap(([message]) => message.split(" ")));
  const shuffled = fc.array(words, { maxLength: 8 }).map((some) => some.join(" "));
  const messages = fc.oneof(fc.constantFrom(...CLAIMS.map(([message]) => message)), shuffled);
  const holds = fc.property(messages, (message) => readWorkClaims(message).length === 0 || mayClaimWork(message));
  fc.assert(holds, { seed: 1, numRuns: 2000 });
  expect(mayClaimWork("Which of the two do you prefer?")).toBe(false);
});

test.each(["pass ", "tests, ", "`", "a.ts and ", "added ", "(", " ", "✅", "测试、", "-", "fixed, "])(
  "a claim is still found after a long run of %j",
  (piece) => {
    expect(readWorkClaims(`x ${piece.repeat(20_000)}\n\nLint is clean.`).at(-1)?.kind).toBe("lint");
  },
);
