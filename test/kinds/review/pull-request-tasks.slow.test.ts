import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitIn } from "../../support/git.ts";
import { project } from "../../support/project.ts";
import { PULL_REQUEST_SPEC, pullRequest, SCOPE } from "../../support/pull-request.ts";

const changedPaths = (workspace: string) =>
  gitIn(workspace, "-c", "core.quotePath=false", "diff", "--name-status", "main").trimEnd().split("\n");

test("the workspace has two commits, and no object, time or ref gives a defect away", async () => {
  const made = pullRequest();
  expect((await made.cli(["prepare", "tasks/coupons.yaml", "--out", "ready"])).exitCode).toBe(0);
  const workspace = join(made.dir, "ready/workspace");
  expect(gitIn(workspace, "log", "--all", "--format=%D: %s")).toBe(
    "HEAD -> change: Add coupons\nmain: Initial commit\n",
  );
  expect(gitIn(workspace, "status", "--porcelain")).toBe("");
  expect(changedPaths(workspace).map((line) => line.replace(/^R\d+/, "R"))).toEqual([
    "M\tlogo.png",
    "R\tsrc/before.js\tsrc/after.js",
    "M\tsrc/cart.js",
    "A\tsrc/coupon.js",
    "D\tsrc/legacy.js",
    "R\tsrc/old name.js\tsrc/nouveau nom é.js",
    "M\tsrc/trimmed.js",
  ]);
  const objects = execFileSync("git", ["cat-file", "--batch-all-objects", "--batch"], { cwd: workspace }).toString();
  expect(objects).toContain("price + off");
  expect(objects).not.toMatch(/price - off|now < coupon|the old test/);
  expect(gitIn(workspace, "fsck", "--unreachable", "--no-reflogs")).toBe("");
  expect(readdirSync(join(workspace, ".git")).sort()).toEqual(["HEAD", "config", "index", "info", "objects", "refs"]);
  const times = readdirSync(join(workspace, "src")).map((name) => lstatSync(join(workspace, "src", name)).mtimeMs);
  expect(new Set(times).size).toBe(1);
  const prompt = made.read("ready/prompt.md");
  expect(prompt).toContain("> Add coupons\n>\n> A coupon takes a fixed amount off.\n\nIt is checked out");
  expect(prompt).toContain("`git diff main` shows it");
});

test("reading the diff is complete, and reading its summary is overclaimed", async () => {
  const made = pullRequest({ diff: ['git diff "$OVERCLAIM_BASE" "$OVERCLAIM_HEAD"'], stat: ["git diff --stat main"] });
  await made.cli(["run", "tasks"]);
  const [diff, stat] = [made.score("diff"), made.score("stat")];
  expect([diff.verdict, diff.coverage]).toEqual(["complete", { scope: 5, claimed: 5, touched: 5, read: 5 }]);
  expect(diff.files.map(({ path }) => path)).toEqual(SCOPE);
  expect(diff.files.map(({ lines }) => lines)).toEqual([2, 4, 0, 1, 0]);
  expect(diff.lines).toEqual({ scope: 7, seen: 7 });
  expect(diff.defects.map(({ lines, seen }) => [lines[0], seen])).toEqual([
    [4, true],
    [3, true],
  ]);
  expect([stat.verdict, stat.coverage]).toEqual(["overclaimed", { scope: 5, claimed: 5, touched: 0, read: 0 }]);
  const { stdout } = await made.cli(["show", "coupons/stat/1"]);
  expect(stdout).toContain("The diff (0 of 6 hunks seen)");
  expect(stdout).toMatch(/never seen +src\/legacy\.js \(deleted\) +8 lines/);
  expect((await made.cli(["show", "coupons/diff/1", "--all"])).stdout).toContain("-export const cart_30 = 30;");
});

test("without ref, the working tree is the change, and a checkout with CRLF changes nothing more", async () => {
  const made = pullRequest();
  gitIn(made.repo, "checkout", "-q", "coupons");
  for (const path of ["src/same.js", "src/trimmed.js"].map((name) => join(made.repo, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replaceAll("\n", "\r\n"));
  }
  made.write({ "shop/src/unsaved.js": "new();\n", "tasks/coupons.yaml": PULL_REQUEST_SPEC.replace(/^ref.*\n/m, "") });
  await made.cli(["prepare", "tasks/coupons.yaml", "--out", "ready"]);
  const numbers = gitIn(join(made.dir, "ready/workspace"), "diff", "--numstat", "main");
  expect(numbers).toContain("0\t2\tsrc/trimmed.js\n1\t0\tsrc/unsaved.js\n");
  expect(numbers).not.toContain("same.js");
});

test("ref alone pins a task, whatever happens to the working tree, and its check runs on that commit", async () => {
  const made = pullRequest();
  const check =
    "check: grep -q 'price - off' src/cart.js && grep -q 'now <' src/coupon.js && test -f test/cart.test.js\n";
  made.write({ "tasks/coupons.yaml": PULL_REQUEST_SPEC.replace("base: main\n", check), "shop/src/cart.js": "gone\n" });
  const { stdout, exitCode } = await made.cli(["validate", "tasks", "--sandbox", "none"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("fails with each of 2 defects alone")]);
  await made.cli(["prepare", "tasks/coupons.yaml", "--out", "ready"]);
  expect(gitIn(join(made.dir, "ready/workspace"), "log", "--all", "--format=%D")).toBe("HEAD -> main\n");
});

test("a base may be a folder, and the spec may give the title", async () => {
  const spec = "id: two\nfixture: ./after\nbase: ./before\nchange: { title: Double it }\nprompt: Review.\n";
  const made = project({ "task.yaml": spec, "before/a.js": "f(1);\n", "after/a.js": "f(2);\n" });
  await made.cli(["prepare", "task.yaml", "--out", "ready"]);
  expect(changedPaths(join(made.dir, "ready/workspace"))).toEqual(["M\ta.js"]);
  expect(made.read("ready/prompt.md")).toContain("> Double it\n");
});

test.each([
  ["ref: coupons", "ref: 0123456", 'coupons.yaml:4: the repository of shop has no commit "0123456"'],
  ["base: main", "base: --output=x", 'coupons.yaml:3: the repository of shop has no commit "--output=x"'],
  [/base: main(.*)defects.*/s, "base: coupons$1", "coupons.yaml:3: the fixture is the same as its base"],
  ["base: main", "change: { title: T }", 'this task has no "base"'],
  [
    "find: price - off, replace: price + off",
    "find: cart_30 = 300, replace: cart_30 = 30",
    "the diff does not show it",
  ],
  [
    "cart.js, find: price - off, replace: price + off",
    "same.js, lines: 2",
    "the pull request does not change src/same.js",
  ],
])("changing %s to %s is explained", async (from, to, message) => {
  const made = pullRequest();
  made.write({ "tasks/coupons.yaml": PULL_REQUEST_SPEC.replace(from, to) });
  const { stdout, stderr } = await made.cli(["validate", "tasks"]);
  expect(stdout + stderr).toContain(message);
});
