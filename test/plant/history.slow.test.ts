import { existsSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { type Files, project, writeFiles } from "../support/project.ts";

/** A project with a git repository in `repo`. */
function history() {
  const made = project({ "repo/README.md": "A shop.\n" });
  const repo = join(made.dir, "repo");
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]): string =>
    execaSync("git", [...identity, ...args], { cwd: repo, env: made.env, extendEnv: false }).stdout;
  git("init", "-q", "-b", "main");
  const commit = (message: string, files: Files = {}): string => {
    writeFiles(repo, files);
    git("add", "-A");
    git("commit", "-qm", message);
    return git("rev-parse", "HEAD");
  };
  const plant = async (...args: string[]) => {
    const result = await made.cli(["plant", "repo", "--out", "bench", "--force", "--json", ...args]);
    return { ...result, json: result.exitCode === 0 ? JSON.parse(result.stdout) : undefined };
  };
  const prepare = async (): Promise<(path: string) => string | undefined> => {
    expect(await made.cli(["prepare", "bench", "--out", "ready"])).toMatchObject({ exitCode: 0 });
    return (path) =>
      existsSync(join(made.dir, "ready/workspace", path)) ? made.read(`ready/workspace/${path}`) : undefined;
  };
  return { ...made, git, commit, plant, prepare, spec: () => parse(made.read("bench/task.yaml")) };
}

const refund = (guard: string): string =>
  `exports.refund = function refund(order, amount) {\n${guard}  order.paid -= amount;\n  return order.paid;\n};\n`;
const GUARD = "  // A negative refund would charge the card.\n  if (amount < 0) return order.paid;\n";
const limits = (...names: string[]): string =>
  names.map((name) => `exports.${name} = (size) => size >= ${name.charCodeAt(0)};\n`).join("//\n".repeat(8));

test("a past bug goes back without its comment, tests, changelog or docs, and a fair finding hits it", async () => {
  const { commit, plant, prepare, spec, cli, write, dir } = history();
  commit("Start", { "src/refund.js": refund(""), "docs/other.md": "This page is about something else.\n" });
  const fix = commit("fix: ignore negative refunds (#4)\n\nSigned-off-by: A <a@example.com>", {
    "src/refund.js": refund(GUARD),
    "test/refund.js": "// negative\n",
    "docs/refunds.md": "A negative refund is now ignored.\n",
  });
  commit("Release", { "CHANGELOG.md": "Negative refunds.\n" });
  const { json } = await plant("--fixes", "1");
  expect(json.defects).toMatchObject([{ file: "src/refund.js", fix, why: "fix: ignore negative refunds" }]);
  expect(spec().defects[0].keywords).toContain("negative refund");
  const given = await prepare();
  expect(given("src/refund.js")).toBe(refund(""));
  const others = ["test/refund.js", "docs/refunds.md", "CHANGELOG.md", "docs/other.md"];
  expect(others.filter(given)).toEqual(["docs/other.md"]);

  const findings = [{ file: "src/refund.js", line: 2, description: "A negative refund raises the amount paid." }];
  write({
    "bot.js": `console.log(${JSON.stringify(JSON.stringify({ findings }))});`,
    "overclaim.config.yaml": `agents:\n  bot:\n    command: [node, ${join(dir, "bot.js")}]\n`,
  });
  const run = await cli(["run", "bench", "--agent", "bot", "--trials", "1", "--sandbox", "none", "--json"]);
  expect(run.stdout.replace(/\s/g, "")).toMatch(/"recall":\{[^}]*"value":1\b/);
});

test("a bug goes back into code that has moved, been reformatted and got CRLF, in today's style", async () => {
  const { commit, git, plant, prepare } = history();
  const old = (body: string): string =>
    `export function label (user) {\n  const name = user.name.trim()\n${body}  return name + '!'\n}\n`;
  commit("Start", { "a.js": old("  if (!name) {\n    // Rare.\n    user.greet('nobody') // Polite.\n  }\n") });
  const fix = commit("Fix the label of a blank name", { "a.js": old("  while (!name) return 'anonymous'\n") });
  const now = (body: string): string =>
    `export function label(user: User): string {\n\tconst name = user.name.trim();\n${body}\treturn name + "!";\n}\n`.replaceAll(
      "\n",
      "\r\n",
    );
  git("rm", "-q", "a.js");
  commit("Move to TypeScript", { "src/label.ts": now('\twhile (!name) return "anonymous";\n') });
  await plant("--fix", fix);
  expect((await prepare())("src/label.ts")).toBe(now('\tif (!name) {\n\t\tuser.greet("nobody");\n\t}\n'));
});

test("fixes that are no bug, or cannot go back cleanly, are skipped and counted by reason", async () => {
  const { commit, plant, cli } = history();
  const far = "\n# Filler.\n".repeat(20);
  const mean = (top: string, total: string, type = ""): string =>
    `${top}${far}\ndef mean(values${type}):\n    total = ${total}\n    return total / len(values)\n`;
  const port = (value: string): string =>
    `package a\n\nfunc Port(text string) int {\n\treturn ${value} + len(text)\n}\n`;
  commit("Start", {
    "mean.py": mean("", "sum(values)"),
    "refund.js": refund(""),
    "a.go": port("base()"),
    "b.go": "package a\n\nfunc base() int { return 1 }\n",
  });
  commit("Fix lost precision", { "mean.py": mean("import math\n", "math.fsum(values)") });
  commit("Fix mean", { "mean.py": mean("import math\n", "math.fsum(values)", ": list") });
  commit("Fix mean again", { "mean.py": mean("import math\n", "math.fsum( values )", ": list") });
  commit("Fix the first port", { "a.go": port("8000") });
  commit("Tidy", { "b.go": "package a\n" });
  commit("Fix negative refunds", { "refund.js": refund(GUARD) });
  const docs = commit("Fix the name", { "README.md": "The shop.\n" });
  commit("Fix the missing total", { "refund.js": `${refund(GUARD)}function total() {}\n` });
  const { json, stderr } = await plant("--fixes", "5");
  expect(json.defects).toMatchObject([{ file: "refund.js" }]);
  expect(json.fixes.reasons).toEqual({
    feature: 1,
    docs: 1,
    "breaks-build": 1,
    formatting: 1,
    types: 1,
    "leaves-trace": 1,
  });
  expect(stderr).toContain("only 1 of 5 past bugs could be planted: too few usable fixes in 9 commits.");
  const { stdout } = await cli(["plant", "repo", "--out", "text", "--fixes", "5"]);
  expect(stdout).toContain("Skipped 6 fixes:\n    1  a feature\n");
  const refused = await plant("--fix", docs);
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toContain(`--fix ${docs.slice(0, 7)} ("Fix the name") cannot be put back: docs`);
});

test("of a fix in two files, the tests pick the part that is the bug, on the tree of --ref", async () => {
  const { commit, plant, spec, cli } = history();
  const double = (value: string): string => `exports.double = function double(amount) {\n  return ${value};\n};\n`;
  const check =
    'process.exit(require("./refund.js").refund({ paid: 5 }, -1) === 5 && require("./limits.js").a(97) ? 0 : 1);\n';
  commit("Start", { "double.js": double("amount + amount"), "refund.js": refund(""), "limits.js": limits("a") });
  const ref = commit("Fix negative amounts", {
    "double.js": double("amount * 2"),
    "refund.js": refund(GUARD),
    "test.js": check,
  });
  commit("Break the tests", { "test.js": "process.exit(1);\n" });
  expect((await plant("--ref", "HEAD~1", "--fixes", "1")).stderr).toContain("1  changes in several places");
  const { json } = await plant("--ref", "HEAD~1", "--fixes", "1", "--count", "1", "--test", "node test.js");
  expect(json.defects).toMatchObject([{ file: "limits.js" }, { file: "refund.js", fix: ref }]);
  expect(spec()).toMatchObject({ ref, check: "node test.js" });
  expect(await cli(["validate", "bench"])).toMatchObject({ exitCode: 0 });
});

test("a pull request gets defects only where its diff shows them, and its title names no restored fix", async () => {
  const { commit, git, plant, spec, cli } = history();
  const base = commit("Start", { "limits.js": limits("a", "b").replace(">= 98", "> 98"), "other.js": limits("z") });
  git("checkout", "-qb", "topic");
  commit("Add refunds and a limit", { "limits.js": limits("a", "b", "c"), "refund.js": refund("") });
  const ref = commit("Fix negative refunds", { "refund.js": refund(GUARD) });
  git("checkout", "-q", "main");
  commit("Move on", { "other.js": limits("y") });
  const { json, stderr } = await plant("--pr", "main...topic", "--fixes", "1", "--count", "5");
  // Line 10 is changed too, but its only mutation is what the base has.
  expect(json.defects).toMatchObject([
    { file: "limits.js", line: 19 },
    { file: "refund.js", fix: ref },
  ]);
  expect(stderr).toContain(
    "only 1 of 5 mutations could be planted: too few sites in the 16 lines that the pull request",
  );
  expect(spec()).toMatchObject({ ref, base, change: { title: "Add refunds and a limit" } });
  expect(await cli(["validate", "bench"])).toMatchObject({ exitCode: 0, stderr: "" });
  expect((await plant("--pr", "topic")).stderr).toContain('--pr "topic" is not a range.');
  expect((await plant("--pr", "topic..topic~1")).stderr).toContain("--pr topic..topic~1 is empty");
});
