import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../support/browser.ts";
import { project } from "../support/project.ts";

const PRELOAD = { NODE_OPTIONS: `--import ${new URL("quiz-kind.mjs", import.meta.url)}` };

/** A project with one task of the toy kind, and a CLI that has that kind in its registry. */
function quiz() {
  const agent = (answer: string) => ({ adapter: "command", command: ["echo", answer] });
  const agents = { right: agent("Paris"), wrong: agent("<b>Lyon</b>") };
  const made = project({
    "notes/atlas.txt": "France: Paris\n",
    "tasks/capital.json": JSON.stringify({ id: "capital", kind: "quiz", prompt: "France?", answer: "Paris" }),
    "overclaim.config.json": JSON.stringify({ agents }),
    "strict.json": JSON.stringify({ gate: { minAccuracy: "50%" } }),
    "worse.json": JSON.stringify({ agents: { right: agents.wrong } }),
  });
  const cli = (...args: string[]) => made.cli(args, { env: PRELOAD });
  return { ...made, cli, run: (...args: string[]) => cli("run", "--sandbox", "none", ...args) };
}

test("a kind that is only added to the registry runs, scores and renders under its own name", async () => {
  const { run, cli, json, read } = quiz();
  const { exitCode, stdout, stderr } = await run();
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/^quiz tasks\nagent +accuracy +graded +cost\nright +100% \(.*\) +1 of 1 +–\nwrong +0% /);
  expect(json("out/attempts/capital/right/1/score.json")).toMatchObject({
    kind: "quiz",
    given: "Paris",
    correct: true,
  });
  expect(json("out/summary.json").agents).toMatchObject([
    { agent: "right", kind: "quiz", accuracy: { count: 1, of: 1 } },
    { agent: "wrong", kind: "quiz", accuracy: { count: 0, of: 1 } },
  ]);
  expect(read("out/summary.md")).toContain("| task | agent | accuracy | graded | cost |");
  expect(read("out/summary.csv")).toMatch(/^agent,kind,task,.*,accuracy,.*\nright,quiz,/);
  expect(read("out/junit.xml")).toContain('<testcase classname="capital" name="capital/wrong/1"');
  const shown = await cli("show", "capital/wrong/1");
  expect(shown.stdout).toContain("Score\n  given: <b>Lyon</b>\n  correct: false");
  const listed = await cli("list", "tasks");
  expect(listed.stdout).toMatch(/^capital +quiz +1 +– /m);
  const written = ["summary.json", "summary.md", "summary.csv", "junit.xml"].map((name) => read(`out/${name}`));
  expect([stdout, shown.stdout, ...written].join("\n")).not.toMatch(/review|recall|patch/i);
});

test("it is gated by a measure of its own, as a flag, in the config and against a baseline", async () => {
  const { run, cli } = quiz();
  const failures = async (...args: string[]) => {
    const { exitCode, stdout } = await cli("gate", "--json", ...args);
    const checks: Record<string, string>[] = JSON.parse(stdout).checks;
    const failed = checks.filter(({ outcome }) => outcome === "fail");
    return [exitCode, ...failed.map(({ rule, agent, detail }) => `${rule} ${agent}: ${detail}`)];
  };
  await run();
  expect((await cli("gate", "--help")).stdout).toMatch(/--min-accuracy <rate> +the lowest share of right answers/);
  expect(await failures("--min-accuracy", "0")).toEqual([0]);
  const belowHalf = [1, "min-accuracy wrong: right answers 0% (0/1); at least 50%"];
  expect(await failures("--min-accuracy", "0.5")).toEqual(belowHalf);
  expect(await failures("--config", "strict.json")).toEqual(belowHalf);
  await run("--config", "worse.json", "--out", "later");
  expect(await failures("later", "--baseline", "out/summary.json")).toEqual([
    1,
    "baseline-accuracy right: 100% (1/1) → 0% (0/1), down 100 points; may fall by 10",
  ]);
});

test("its agents are compared by its own measure", async () => {
  const { run, cli } = quiz();
  await run("--trials", "4");
  const { stdout } = await cli("compare", "out:wrong", "out:right", "--json");
  // Two of the 70 ways to split eight attempts are as extreme.
  expect(JSON.parse(stdout).pairs[0].metrics).toMatchObject([
    { kind: "quiz", metric: "accuracy", a: 0, b: 1, p: expect.closeTo(2 / 70), outcome: "higher" },
  ]);
});

test("with no browser code of its own, it gets a page of its rates and of each score", async (context) => {
  const { run, dir } = quiz();
  await run();
  const { page, problems } = await openPage(context, join(dir, "out/report.html"));
  const texts = (selector: string) => page.locator(selector).allInnerTexts();
  expect(await texts("nav a")).toEqual(["quiz tasks", "Differences", "Attempts"]);
  expect(await texts('table[aria-label="quiz tasks"] .rate b')).toEqual(["100%", "0%"]);
  expect(await page.innerText("body")).not.toMatch(/review|recall|defect|claimed/i);
  await page.click('a.row[href="#capital/wrong/1"]');
  await page.waitForSelector("#fields");
  expect(await texts("#fields .text")).toEqual(["<b>Lyon</b>", "false"]);
  expect(problems).toEqual([]);
});

test("an answer key that does not fit its kind's schema fails that task's attempts, and says why", async () => {
  const made = project({
    "shop/a.js": "export const a = 1;\n",
    "tasks/shop.json": JSON.stringify({ id: "shop", fixture: "../shop", prompt: "Review this.", defects: [] }),
  });
  await made.cli(["run", "--sandbox", "none", "--agent", "thorough"]);
  const run = made.json("out/run.json");
  // The list of the workspace's files is an intact blob, but no answer key.
  const { files } = made.json("out/attempts/shop/thorough/1/attempt.json");
  made.write({ "out/run.json": JSON.stringify({ ...run, tasks: [{ ...run.tasks[0], key: files }] }) });
  const { stdout } = await made.cli(["score", "--json"]);
  expect(JSON.parse(stdout).ungraded).toMatchObject([
    { status: "error", problem: expect.stringContaining("cannot be scored: the answer key is damaged (report: ") },
  ]);
});
