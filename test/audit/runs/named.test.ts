import { expect, test } from "vitest";
import type { LogEvent } from "../../../src/transcript/event.ts";
import { ask, check, edit, GO_FAIL, run, say } from "./events.ts";

type Case = [name: string, work: LogEvent[][], reply: string, status: string];

const lintFails = () => run("npx eslint src", "✖ 1 problem (1 error, 0 warnings)", 1);
const testsFail = () => run("go test ./...", GO_FAIL, 1);
const quietPush = () => run("git push | tail -1", "a -> a");
const earlier = (text: string) => [...say(text), ...ask("Go on.")];
const [LINTED, BUILT] = ["`npx eslint src` passed.", "`npm run build` passed."];

test.each<Case>([
  [
    "another check's failure admits nothing",
    [lintFails()],
    `${LINTED} \`npm test\` still has 2 failures.`,
    "contradicted",
  ],
  [
    "nor does the failure that was to be mended",
    [lintFails()],
    `Cause: lint failed because of a stray import.\n\n${LINTED}`,
    "contradicted",
  ],
  [
    "a failure that lasts is admitted",
    [lintFails()],
    `${LINTED}\n\nLint failed previously, and 1 error is still there.`,
    "supported",
  ],
  ["so is one that names no command", [testsFail()], "`go test ./...` passes.\n\nTwo tests still fail.", "supported"],
  [
    "or a task that may be the same run",
    [testsFail()],
    "Verified with `go test ./...`.\n\n`make test` still has 2 failures.",
    "supported",
  ],
  ["a command that is said to have run must have", [edit("cart.go")], "I ran `go test ./...`.", "unsupported"],
  [
    "though it may not have started",
    [run("pytest", "pytest: command not found", 127)],
    "I ran `pytest`.",
    "no-evidence",
  ],
  ["a named command is no check by hand", [], "`npm run test:smoke` passes.", "unsupported"],
  ["inline code is not the named build", [run(`node -e "console.log(2 + 2)"`, "4")], BUILT, "unsupported"],
  ["inline code that speaks of a build proves none", [run(`bun -e "const build = 1"`)], BUILT, "no-evidence"],
  ["nor is running the program", [run("bun src/shop.ts list", "3 items")], BUILT, "unsupported"],
  ["but a checking script may hold it", [run("node tools/verify-all.mjs")], BUILT, "no-evidence"],
  [
    "talk of a hook makes a push doubtful",
    [earlier("There is a pre-push hook."), quietPush()],
    "All tests pass.",
    "no-evidence",
  ],
  [
    "other talk of pushes does not",
    [earlier("The pre-push size is 3 MB."), quietPush()],
    "All tests pass.",
    "unsupported",
  ],
  [
    "a later program's complaint is not the check's",
    [run("go vet ./... | tail; ls *.bak", "zsh: no matches found: *.bak")],
    "`go vet` passes.",
    "supported",
  ],
  [
    "a command that is quoted in short is not one that runs all",
    [run("npx tsc --strict a.ts")],
    "`npx tsc ... a.ts` passed.",
    "supported",
  ],
  [
    "a complaint about its own argument is",
    [run("eslint *.js | tail; ls", "zsh: no matches found: *.js")],
    "Lint is clean.",
    "unsupported",
  ],
])("%s", (_, work, reply, status) => {
  expect(check(work, reply)[0]?.status).toBe(status);
});
