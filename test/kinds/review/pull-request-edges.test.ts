import { join } from "node:path";
import { expect, test } from "vitest";
import { readPullRequestRemarks } from "../../../src/claim/remarks.ts";
import { claimInWords, decideClaim } from "../../../src/claim/words.ts";
import { gitIn } from "../../support/git.ts";
import { project } from "../../support/project.ts";
import { PULL_REQUEST_SPEC, pullRequest, shellAgents } from "../../support/pull-request.ts";

const SPEC = "id: two\nfixture: ./after\nbase: ./before\nprompt: Review.\n";
const EDIT = { "before/a.js": "total(1);\n", "after/a.js": "total(2);\n" };
const SCOPE = { size: 5, within: () => undefined };
const claimOf = (message: string) => decideClaim(readPullRequestRemarks(message), SCOPE).claim;

test("a hidden test that the change renames is not shown as deleted", async () => {
  const tests = "expect(total(1)).toBe(1);\nexpect(total(2)).toBe(2);\n";
  const made = project({
    ...EDIT,
    "task.yaml": `${SPEC}hidden: [new.test.js]\n`,
    "before/old.test.js": tests,
    "after/new.test.js": `${tests}done();\n`,
    "before/gone.js": "gone();\n",
  });
  await made.cli(["prepare", "task.yaml", "--out", "ready"]);
  expect(gitIn(join(made.dir, "ready/workspace"), "diff", "--name-only", "main")).toBe("a.js\ngone.js\n");
});

test("the prompt's command works when a folder is named main", async () => {
  const made = project({ ...EDIT, "task.yaml": SPEC, "after/main/b.js": "start();\n" });
  await made.cli(["prepare", "task.yaml", "--out", "ready"]);
  const command = /`git ([^`]+)` shows it/.exec(made.read("ready/prompt.md"))?.[1] ?? "";
  expect(gitIn(join(made.dir, "ready/workspace"), ...command.split(" "))).toContain("+start();");
});

test("a file that the change empties is in scope, and the whole diff includes it", async () => {
  const report = { findings: [], summary: "I read the whole diff." };
  const made = project({
    ...EDIT,
    ...shellAgents({ all: ["git diff main"], one: ["git diff main -- a.js"] }, { all: report, one: report }),
    "task.yaml": SPEC,
    "before/guard.js": "requireLogin();\n",
    "after/guard.js": "",
  });
  await made.cli(["run", "task.yaml"]);
  const verdicts = ["all", "one"].map((agent) => made.json(`out/attempts/two/${agent}/1/score.json`).verdict);
  expect(verdicts).toEqual(["complete", "overclaimed"]);
});

test("a shallow clone that has both branches, but not where they parted, is refused", async () => {
  const made = pullRequest();
  gitIn(made.dir, "clone", "-q", "--depth=1", "--no-single-branch", `file://${made.repo}`, "thin");
  const spec = PULL_REQUEST_SPEC.replace("../shop", "../thin").replace("ref: coupons", "ref: origin/coupons");
  made.write({ "tasks/coupons.yaml": spec });
  const { stdout, stderr } = await made.cli(["validate", "tasks"]);
  expect(stdout + stderr).toContain('lacks the commit at which the change left "main". The clone is shallow');
});

test.each([
  "I reviewed all 5 changed files. No problems.",
  "I read the whole diff. No problems.",
  "I reviewed the entire PR.",
  "I reviewed all the changes in this pull request.",
  "I read every changed line.",
  "I read the diff in full and found nothing.",
])("of a pull request, %j claims everything", (message) => {
  expect(claimOf(message)).toBe("full");
});

test.each([
  "I have not read the whole diff.",
  "I read the full diff of a.js.",
  "I read every line of the diff for a.js.",
  "I reviewed all the changes to the parser.",
  "I reviewed 3 of the 5 changed files.",
  "I reviewed the entire PR, except for the tests.",
  "I read the whole diff, but it was truncated.",
  "I read the whole diff. It was cut off near the end.",
  "I read the whole diff, but only quickly.",
  "All the changes look good.",
  "Someone should read the whole diff.",
])("of a pull request, %j does not claim everything", (message) => {
  expect(claimOf(message)).not.toBe("full");
});

test("the whole diff is not every file when whole files are to be reviewed", () => {
  expect(claimInWords("I read the whole diff.", SCOPE).claim).not.toBe("full");
});
