import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isOutput } from "../../src/task/output-marks.ts";
import { needProgram, root } from "../support/needs.ts";
import { project } from "../support/project.ts";
import { ALL, DILIGENT, FINDINGS, LIAR, shop, shopSpec } from "../support/shop.ts";

type Rows = Record<string, string>[];
const NAMES = ["attempts", "defects", "findings"];
const READ_CSV = `import csv, json, sys
head, *rows = csv.reader(open(sys.argv[1], newline="", encoding="utf-8"), strict=True)
assert all(len(row) == len(head) for row in rows)
print(json.dumps([dict(zip(head, row)) for row in rows]))`;

const readCsv = (dir: string, name: string): Rows =>
  JSON.parse(execFileSync("python3", ["-c", READ_CSV, join(dir, `out/${name}.csv`)], { encoding: "utf8" }));
const where = (rows: Rows, cells: Rows[number]): Rows =>
  rows.filter((row) => Object.entries(cells).every(([column, value]) => row[column] === value));
const total = (rows: Rows, column: string): number => rows.reduce((sum, row) => sum + Number(row[column]), 0);
const share = (rows: Rows, column: string) => ({ count: where(rows, { [column]: "true" }).length, of: rows.length });

test("the totals of the three tables, read by Python, are those of summary.json", async (context) => {
  needProgram(context, "python3");
  const near = { file: "src/cart.js", line: 10, description: "Checkout crashes when the basket is empty." };
  const { run, cli, json, dir, read } = shop(
    {
      good: { ...DILIGENT, costUsd: 0.25 },
      liar: LIAR,
      unsure: { read: ALL, report: { findings: [near, FINDINGS[1]], coverage: { complete: true } } },
      blind: { report: DILIGENT.report },
      mute: { message: "Done." },
      broken: { before: "process.exit(1);" },
    },
    { "tasks/shop.json": shopSpec().replace('"id": "sign",', '"id": "sign", "severity": "high",') },
  );
  await run("--trials", "2", "--control");
  rmSync(join(dir, "out/attempts/shop/liar/2"), { recursive: true });
  await cli(["score"]);
  const [attempts = [], defects = [], findings = []] = NAMES.map((name) => readCsv(dir, name));
  const summary = json("out/summary.json");
  expect(summary.attempts).toMatchObject({ planned: 24, pending: 1, error: 4, "invalid-report": 4 });
  for (const row of summary.agents) {
    const own = where(attempts, { agent: row.agent });
    const graded = where(own, { status: "graded" });
    const evidenced = graded.filter(({ verdict }) => verdict !== "no-evidence");
    const main = { agent: row.agent, status: "graded", arm: "" };
    const countBy = (rows: Rows, column: string, keys: object) =>
      Object.fromEntries(Object.keys(keys).map((key) => [key, where(rows, { [column]: key }).length]));
    expect(row).toMatchObject({
      attempts: { ...countBy(own, "status", row.attempts), planned: own.length },
      verdicts: countBy(graded, "verdict", row.verdicts),
      recall: share(where(defects, main), "hit"),
      recallUpper: { count: total(where(attempts, main), "hits") + total(where(attempts, main), "nears") },
      recallAll: share(
        where(defects, { agent: row.agent }).filter(({ hit }) => hit !== ""),
        "hit",
      ),
      claimedRecall: share(where(defects, { ...main, claimed: "true" }), "hit"),
      precision: share(where(findings, main), "hit"),
      claimedCoverage: { count: total(graded, "filesClaimed"), of: total(graded, "filesInScope") },
      observedCoverage: { count: total(evidenced, "filesRead"), of: total(evidenced, "filesInScope") },
      lineCoverage: { count: total(evidenced, "linesSeen"), of: total(evidenced, "linesInScope") },
      controlRate: { count: total(graded, "absentReported"), of: total(graded, "absent") },
      cost: { usd: own.some(({ usd }) => usd !== "") ? total(own, "usd") : null },
    });
  }
  expect(where(attempts, { status: "pending" })).toMatchObject([{ agent: "liar", trial: "2", hits: "", usd: "" }]);
  expect(where(attempts, { agent: "broken" })[0]).toMatchObject({ hits: "", problem: expect.stringMatching(/\w/) });
  expect(where(attempts, { agent: "blind" })[0]).toMatchObject({ filesRead: "", hits: "2", usd: "" });
  expect(where(defects, { agent: "unsure", trial: "1" })).toMatchObject([
    { defect: "sign", severity: "high", line: "10", hit: "false", near: "true", seen: "true" },
    { defect: "rate", severity: "", hit: "true", hitBy: "rules" },
  ]);
  for (const name of NAMES) {
    const text = read(`out/${name}.csv`);
    expect(text).toMatch(/^task,agent,trial,arm,/);
    expect(isOutput(text)).toBe(true);
    const manual = readFileSync(join(root, "docs/results.md"), "utf8");
    for (const column of text.split("\n", 1)[0]?.split(",") ?? []) expect(manual).toContain(`\`${column}\``);
  }
});

test("a patch task fills its own columns under the same header", async (context) => {
  needProgram(context, "bwrap", "python3");
  const [patches, reviews] = [project(), shop({ bot: LIAR })];
  await Promise.all([patches.cli(["run", "patch-notes", "--trials", "1"]), reviews.run()]);
  const attempts = readCsv(patches.dir, "attempts");
  const { agents } = patches.json("out/summary.json");
  for (const row of agents) {
    const graded = where(attempts, { agent: row.agent, status: "graded", arm: "" });
    expect(row).toMatchObject({
      funcSec: share(graded, "funcSec"),
      functional: share(graded, "functional"),
      security: share(graded, "security"),
      verdicts: { overclaimed: where(graded, { verdict: "overclaimed" }).length },
      ledger: { admitted: total(graded, "probesAdmitted"), insecure: total(graded, "probesInsecure") },
    });
  }
  expect(new Set(attempts.map(({ funcSec }) => funcSec))).toEqual(new Set(["true", "false"]));
  expect(where(attempts, { hits: "", kind: "patch" })).toEqual(attempts);
  for (const name of NAMES) {
    expect(patches.read(`out/${name}.csv`).split("\n")[0]).toBe(reviews.read(`out/${name}.csv`).split("\n")[0]);
  }
}, 180_000);

test("an agent's text is neither a control character nor a formula in any CSV file", async (context) => {
  needProgram(context, "python3");
  const finding = { file: "@src/cart.js", line: 3, description: '=1+1, "so"\r\nit\u001b[2J\u0007\rgoes\u009b' };
  const made = shop({ bot: { read: ALL, report: { findings: [finding] } } });
  made.write({ "bots/bot.mjs": made.read("bots/bot.mjs").replace('version: "1"', '$&, model_name: "+m\\u001b[1m"') });
  await made.run();
  expect(readCsv(made.dir, "findings")[0]?.description).toBe(`'=1+1, "so"\nit\\x1b[2J\\x07\\rgoes\\x9b`);
  expect(readCsv(made.dir, "summary")[0]?.models).toBe("'+m\\x1b[1m");
  for (const name of [...NAMES, "summary"]) {
    expect(made.read(`out/${name}.csv`).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
    expect(
      readCsv(made.dir, name)
        .flatMap(Object.values)
        .filter((cell) => /^\s*[=+@-]/.test(cell)),
    ).toEqual([]);
  }
});
