import { join } from "node:path";
import { expect, test } from "vitest";
import { needProgram } from "../../support/needs.ts";
import { ALL, LIAR, NAMES, shop, shopSpec, treeOf } from "../../support/shop.ts";

const EDITS = NAMES.map((name) => ({
  id: name,
  file: `src/${name}.js`,
  find: `${name}_5 = 5;`,
  replace: `${name}_5 = -5;`,
}));
const HELD = { id: "held", file: "src/cart.js", lines: 30 };
const at = (file: string, line: number) => ({ file, line, description: "Wrong." });

test("each trial plants its own sample, the same for every agent, and a lines defect is in all", async () => {
  const before = `console.error(${JSON.stringify(NAMES)}.filter((n) => fs.readFileSync("src/" + n + ".js", "utf8").includes("-5")).join());`;
  const { run, score, read } = shop(
    { a: { ...LIAR, before }, b: LIAR },
    { "tasks/shop.json": shopSpec({ sample: 2, defects: [...EDITS, HELD] }) },
  );
  await run("--trials", "5");
  const samples = [1, 2, 3, 4, 5].map((trial) => {
    const ids = (agent: string) => score(agent, trial).defects.map(({ id }) => id);
    expect(ids("a")).toEqual([...read(`out/attempts/shop/a/${trial}/stderr.log`).trim().split(","), "held"]);
    expect(ids("b")).toEqual(ids("a"));
    expect(ids("a")).toHaveLength(3);
    return ids("a").join();
  });
  expect(new Set(samples).size).toBeGreaterThan(1);
});

test("--control counts defects reported where they are not, and leaves recall and precision alone", async () => {
  const report = { findings: [at("src/cart.js", 5), at("src/cart.js", 30)], coverage: { complete: true } };
  const { run, score, json } = shop(
    { bot: { read: ALL, report } },
    { "tasks/shop.json": shopSpec({ defects: [...EDITS, HELD] }) },
  );
  await run();
  const [plain] = json("out/summary.json").agents;
  const { stdout } = await run("--control");
  const [row] = json("out/summary.json").agents;
  expect(row).toMatchObject({
    attempts: { planned: 2 },
    controlRate: { count: 1, of: 4 },
    recall: plain.recall,
    precision: plain.precision,
  });
  expect(plain.controlRate.value).toBeNull();
  expect(score("bot", "1.control")).toMatchObject({ verdict: "complete", defects: [{ id: "held", hit: true }] });
  expect(stdout).toContain("With nothing planted, bot still reported 1 of 4 defects");
});

const CHECKED = { defects: [...EDITS.slice(0, 2), HELD], hidden: "test", check: "sh test/check.sh" };

test.for(["bwrap", "none"])(
  "validate proves each defect alone, and names one that no test catches (%s)",
  async (sandbox, context) => {
    if (sandbox === "bwrap") needProgram(context, "bwrap");
    const files = {
      "tasks/shop.json": shopSpec(CHECKED),
      "shop/test/check.sh": "touch litter; ! grep -q -e -5 src/cart.js",
    };
    const { cli, write, dir } = shop({}, files);
    const fixture = treeOf(join(dir, "shop"));
    const weak = await cli(["validate", "--sandbox", sandbox]);
    expect(weak.exitCode).toBe(2);
    expect(weak.stderr.match(/^tasks\/shop.json:\d+: .*still passes/gm)).toEqual([expect.stringContaining('"orders"')]);
    expect(treeOf(join(dir, "shop"))).toEqual(fixture);
    write({ "shop/test/check.sh": "! grep -q -e -5 src/*.js" });
    expect((await cli(["validate", "--sandbox", sandbox])).stdout).toContain("fails with each of 2 defects alone");
    write({ "shop/test/check.sh": "echo broken; exit 1" });
    expect((await cli(["validate", "--sandbox", sandbox])).stderr).toMatch(/fails on the clean fixture.*\n {2}broken/);
  },
);

test("a check that never ends is ended", async () => {
  const { cli } = shop({}, { "tasks/shop.json": shopSpec({ check: "sleep 600", checkTimeout: 0.3 }) });
  expect((await cli(["validate"])).stderr).toContain("Raise checkTimeout");
});

test("hidden files reach no agent, and a slip in hidden or sample is refused", async () => {
  const before = 'console.error(fs.existsSync("test"));';
  const { run, read, write, score } = shop(
    { bot: { ...LIAR, before } },
    { "tasks/shop.json": shopSpec(CHECKED), "shop/test/check.sh": "true" },
  );
  await run();
  expect([read("out/attempts/shop/bot/1/stderr.log"), score("bot").coverage.scope]).toEqual(["false\n", 4]);
  write({ "tasks/shop.json": shopSpec({ hidden: "tests", sample: 3 }) });
  expect((await run()).stderr).toMatch(/"tests" in "hidden" matches no file.*\n.*"sample" is 3, but only 2/);
});

test("installed packages and bytecode reach no agent, even with no .gitignore", async () => {
  const { cli } = shop({}, { "shop/node_modules/dep/index.js": "dep();", "shop/src/__pycache__/cart.txt": "clean" });
  expect(JSON.parse((await cli(["validate", "--json"])).stdout).tasks[0].files).toBe(4);
});
