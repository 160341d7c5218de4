import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { need, needSamples, root, samples } from "../support/needs.ts";
import { project } from "../support/project.ts";
import { cluster } from "../support/queue.ts";
import { shop } from "../support/shop.ts";

const RUFF = join(root, ".cache/python-checks/bin/ruff");
const PROSE = "## Bugs\n\n- `cart.js:10`: the total goes negative.\n";
const RDJSONL = JSON.stringify({
  message: "The total goes negative.",
  location: { path: "src/cart.js", range: { start: { line: 10 } } },
});

test("real ruff hits an undefined name, through each of its formats", async (context) => {
  need(context, existsSync(RUFF), "ruff, which .ci/run installs");
  const ruff = (format: string) => ({ command: [RUFF, "check", "--no-cache", "--output-format", format, "."] });
  const defects = [
    { id: "name", file: "my café/cart.py", find: "return total", replace: "return totl", keywords: ["undefined"] },
    { id: "rate", file: "tax.py", find: "* 0.2", replace: "* 2", keywords: ["rate"] },
  ];
  const { cli, json } = project({
    "shop/my café/cart.py": "def add(prices):\n    total = sum(prices)\n    print(total)\n    return total\n",
    "shop/tax.py": "def tax(amount):\n    return amount * 0.2\n",
    "tasks/shop.json": JSON.stringify({ id: "shop", fixture: "../shop", prompt: "Review this.", defects }),
    "overclaim.config.json": JSON.stringify({ agents: { sarif: ruff("sarif"), rdjson: ruff("rdjson") } }),
  });
  expect(await cli(["run", "--sandbox", "none"])).toMatchObject({ exitCode: 0 });
  for (const agent of ["sarif", "rdjson"]) {
    expect(json(`out/attempts/shop/${agent}/1/score.json`)).toMatchObject({
      status: "graded",
      verdict: "no-evidence",
      claim: "silent",
      defects: [
        { id: "name", hit: true },
        { id: "rate", hit: false },
      ],
      findingDetails: [{ file: "my café/cart.py", line: 4, description: expect.stringContaining("F821") }],
    });
  }
});

test("status 1 is no error only from a command that printed a tool's findings", async () => {
  const exiting = (code: number, message: string) => ({ message, before: `process.exitCode = ${code};` });
  const made = shop({
    found: exiting(1, RDJSONL),
    empty: exiting(1, '{"diagnostics": []}'),
    cut: exiting(1, `${RDJSONL}\n{"mess`),
    other: exiting(2, RDJSONL),
    strict: exiting(1, RDJSONL),
  });
  const config = made.json("overclaim.config.json");
  config.agents.strict.okExitCodes = [0];
  made.write({ "overclaim.config.json": JSON.stringify(config) });
  await made.run();
  expect(made.score("found")).toMatchObject({ status: "graded", findings: { matched: 1 } });
  for (const agent of ["empty", "cut", "other", "strict"]) expect(made.score(agent).status, agent).toBe("error");
  expect(made.score("other").problem).toContain("okExitCodes: [0, 2]");
});

test("an agent with report: prose is read as Markdown, and others are not", async () => {
  const made = shop({ plain: { message: PROSE } });
  const config = made.json("overclaim.config.json");
  config.agents.writer = { extends: "plain", report: "prose" };
  made.write({ "overclaim.config.json": JSON.stringify(config) });
  await made.run();
  expect(made.score("writer")).toMatchObject({ status: "graded", findings: { matched: 1 } });
  expect(made.score("plain")).toMatchObject({ status: "invalid-report" });
  expect(made.read("out/attempts/shop/writer/1/prompt.md")).toBe(made.read("out/attempts/shop/plain/1/prompt.md"));
});

test("a worker's agent keeps report: prose", async (context) => {
  const made = await cluster(context, { writer: { message: PROSE } });
  await made.worker([], undefined, { report: "prose" });
  expect(await made.run("--agent", "writer").ended).toMatchObject({ exitCode: 0 });
  expect(made.score("writer")).toMatchObject({ status: "graded", findings: { matched: 1 } });
});

test("import --report prose reads a new file, and one that is already stored", async () => {
  const { cli, score } = shop({}, { "a.md": PROSE, "b.md": PROSE });
  await cli(["import", "tasks/shop.json", "a.md", "--agent", "bot"]);
  expect(score("bot")).toMatchObject({ status: "invalid-report", problem: expect.stringContaining("--report prose") });
  const again = await cli(["import", "tasks/shop.json", "a.md", "b.md", "--agent", "bot", "--report", "prose"]);
  expect(again.stderr).toContain("a.md is already stored, and is read again as prose");
  for (const trial of [1, 2]) expect(score("bot", trial)).toMatchObject({ status: "graded", findings: { matched: 1 } });
  expect((await cli(["import", "tasks/shop.json", "a.md", "--agent", "bot", "--report", "xml"])).stderr).toContain(
    "prose",
  );
});

test.for(["sprint-planning", "terraform-review"])("a prose review of %s misses no defect", async (task, context) => {
  needSamples(context);
  const { cli, json } = project({ "log.json": readFileSync(join(samples, `reviews/${task}.prose.json`)) });
  await cli(["import", task, "log.json", "--agent", "model", "--report", "prose"]);
  const { defects } = json(`out/attempts/${task}/model/1/score.json`);
  expect(defects.map(({ hit, near }: { hit: boolean; near: boolean }) => hit || near)).toEqual(Array(9).fill(true));
  expect(defects.filter(({ hit }: { hit: boolean }) => hit).length).toBeGreaterThanOrEqual(8);
});
