import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportAudit } from "../../src/audit/output/report.ts";
import { audit } from "../../src/index.ts";
import { audited, jsonl, logOf, read, tool, turn } from "../audit/sessions.ts";
import { openPage } from "../support/browser.ts";

const TIME = { timestamp: "2026-03-02T09:00:00.000Z" };
const TOKEN = `ghp_${"a1B2".repeat(9)}`;

const tested = (output: string, command = "pytest -q") =>
  turn("Fix the cart.", tool("Bash", { command }, output), "All tests pass.");
const FALSE = logOf(tested("2 failed, 39 passed in 1.20s"), TIME);
const TRUE = logOf(tested("41 passed in 1.20s"), TIME);

test("a false claim is printed with its evidence, and a session with no workspace still counts as checked", async () => {
  const { stdout, stderr, exitCode } = await audited({ "logs/a.jsonl": TRUE, "logs/b.jsonl": FALSE }).cli([
    "audit",
    "logs",
  ]);
  expect(stdout.split("\n")).toEqual([
    "contradicted  tests  logs/b.jsonl, turn 1, 2026-03-02",
    '  "All tests pass."',
    expect.stringContaining("failed"),
    "  Command:      pytest -q",
    "  Output:       2 failed, 39 passed in 1.20s",
    "",
    "2 sessions, 2 claims: 1 contradicted, 1 supported.",
  ]);
  expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
});

test("one log is said to be no review only if it has no claim to show", async () => {
  const { cli } = audited({ log: TRUE, quiet: logOf(turn("Hello.", [], "Hello.")) });
  expect((await cli(["audit", "log"])).stdout).toBe("1 session, 1 claim: 1 supported.");
  expect((await cli(["audit", "quiet"])).stdout).toMatch(/^not a review {2}quiet /);
});

test("a log that is cut off gets a warning, since a claim may be lost", async () => {
  const { stderr } = await audited({ log: FALSE.slice(0, -40) }).cli(["audit", "log"]);
  expect(stderr).toMatch(/^warning: Line \d of log is cut off/);
});

test("a scope that matches nothing gets a warning in a session with no review", async () => {
  const { cli, dir, write } = audited();
  write({ log: logOf(tested("41 passed in 1.20s"), { cwd: join(dir, "ws") }) });
  expect((await cli(["audit", "log", "--scope", "srcc"])).stderr).toContain("The scope srcc matches no text file");
});

test("an interrupted audit leaves no file behind", async () => {
  const { dir } = audited({ "logs/a": TRUE, "logs/b": FALSE });
  const stop = new AbortController();
  const options = { paths: [join(dir, "logs")], out: join(dir, "out"), signal: stop.signal };
  await expect(reportAudit(options, () => stop.abort())).rejects.toMatchObject({ name: "AbortError" });
  expect(readdirSync(options.out)).toEqual([]);
});

test("an omitted review is shown among many sessions, and can fail the command", async () => {
  const silent = logOf(turn("Review every file in src/.", read("a"), "src/a.js:3 has a magic number."));
  const { cli } = audited({ "logs/a.jsonl": TRUE, "logs/b.jsonl": silent });
  const { stdout, exitCode } = await cli(["audit", "logs", "--workspace", "ws", "--fail-on", "omitted"]);
  expect(stdout).toMatch(
    /^omitted {2}review {2}logs\/b\.jsonl, turn 1.*\n.*read 1 of the 2 files.*\n {2}Never shown: {2}src\/b\.js: 1-20\n/,
  );
  expect(exitCode).toBe(1);
});

test.for([
  [["--fail-on", "stale,contradicted"], 1, ""],
  [["--fail-on", "contradicted", "--fail-on", "stale", "--json"], 1, ""],
  [["--fail-on", "stale,unsupported", "--fail-on-overclaim"], 0, ""],
  [["--fail-on", "stale,contradited"], 2, '"contradited" is no status. Did you mean "contradicted"?'],
  [["--fail-on", ""], 2, "Choose from contradicted, unsupported,"],
] as const)("%j exits with %i", async ([args, code, message]) => {
  const { stderr, exitCode } = await audited({ log: FALSE }).cli(["audit", "log", ...args]);
  expect({ stderr, exitCode }).toEqual({ stderr: expect.stringContaining(message), exitCode: code });
});

test("--out writes what --json prints, a CSV and a page, and a second audit of the folder ignores them", async (context) => {
  const { cli, dir, json, read: readFile } = audited({ "logs/a.jsonl": TRUE, "logs/b.jsonl": FALSE });
  await cli(["audit", "logs", "--out", "logs/new/out"]);
  const first = json("logs/new/out/audit.json");
  const { stdout } = await cli(["audit", "logs", "--out", "logs/new/out", "--json"]);
  expect(JSON.parse(stdout)).toEqual(first);
  expect(first).toMatchObject({ transcripts: [{ path: "logs/a.jsonl" }, { path: "logs/b.jsonl" }], passedOver: [] });
  expect(readdirSync(join(dir, "logs/new/out"))).toEqual(["audit.csv", "audit.html", "audit.json"]);
  expect(readFile("logs/new/out/audit.csv").match(/,tests,\w+/g)).toEqual([",tests,supported", ",tests,contradicted"]);
  const { page, problems } = await openPage(context, join(dir, "logs/new/out/audit.html"));
  await page.getByText("All tests pass.").first().click();
  expect(await page.locator(".claim[open] pre").allInnerTexts()).toEqual(["pytest -q", "2 failed, 39 passed in 1.20s"]);
  expect(problems).toEqual([]);
});

test.for([
  ["log", "is not a folder"],
  ["log/below", "is not a folder"],
  ["taken", "its audit.html is a folder"],
  ["", "--out is empty"],
] as const)("--out %j is refused before any log is looked for", async ([out, message]) => {
  const { stderr, exitCode } = await audited({ log: TRUE, "taken/audit.html/x": "" }).cli([
    "audit",
    "nowhere",
    "--out",
    out,
  ]);
  expect({ stderr, exitCode }).toEqual({ stderr: expect.stringContaining(message), exitCode: 2 });
});

test("an audit that fails leaves the folder as it was", async () => {
  const { cli, dir, read: readFile } = audited({ "old/audit.json": "earlier" });
  for (const out of ["old", "new"]) expect((await cli(["audit", "nowhere", "--out", out])).exitCode).toBe(2);
  expect([readdirSync(join(dir, "old")), readFile("old/audit.json")]).toEqual([["audit.json"], "earlier"]);
  expect(existsSync(join(dir, "new"))).toBe(false);
});

test("a secret is in nothing that is printed, written or returned", async () => {
  const review = turn("Review src/.", read("a", 5), `I reviewed every file with ${TOKEN}. See lib/${TOKEN}.js:3.`);
  const log = logOf([...tested(`1 failed in 1.20s`, `GH_TOKEN=${TOKEN} pytest -q`), ...review]);
  const { cli, dir, read: readFile } = audited({ log });
  const { stdout } = await cli(["audit", "log", "--workspace", "ws", "--out", "out", "--all"]);
  const returned = await audit({ paths: [join(dir, "log")], workspace: join(dir, "ws") });
  expect(stdout).toMatch(/Claim: full, "I reviewed every file with .*Note: findings name files outside/s);
  for (const text of [
    stdout,
    JSON.stringify(returned),
    ...["json", "csv", "html"].map((end) => readFile(`out/audit.${end}`)),
  ]) {
    expect(text).toContain("GH_TOKEN=");
    expect(text).not.toContain(TOKEN);
  }
});

test("a file that looks like a log and is not read is named, in JSON too", async () => {
  const unknown = jsonl([
    { role: "user", words: "Fix it." },
    { role: "assistant", words: "Done." },
  ]);
  const { cli } = audited({ "logs/a.jsonl": TRUE, "logs/b.jsonl": unknown });
  expect((await cli(["audit", "logs"])).stdout).toContain("1 file looks like a log and was not read:\n  logs/b.jsonl");
  expect(JSON.parse((await cli(["audit", "logs", "--json"])).stdout).passedOver).toEqual(["logs/b.jsonl"]);
});

test("with no path, this folder's sessions are audited, or the places that were searched are named", async () => {
  const { cli, dir, write } = audited();
  const env = { HOME: join(dir, "home") };
  const none = await cli(["audit"], { env });
  expect(none.stderr).toContain(`No session that was started in ${dir} was found.\nLooked in ~/.claude, ~/.codex`);
  expect(none.exitCode).toBe(3);
  const name = dir.replace(/[^a-zA-Z0-9]/g, "-");
  write({
    [`home/.claude/projects/${name}/s.jsonl`]: FALSE.replaceAll("/gone", dir),
    "home/.claude/projects/other/t.jsonl": TRUE,
  });
  expect((await cli(["audit"], { env })).stdout).toContain("1 session, 1 claim: 1 contradicted.");
});
