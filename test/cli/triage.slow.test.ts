import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { bin } from "../support/project.ts";
import { AWAY, HIT, NEAR, OTHER_NEAR, reviewedShop, signSpec } from "../support/rulings.ts";
import { shopSpec, treeOf } from "../support/shop.ts";

const LONE = { file: "src/orders.js", line: 3, description: "An order is \u001b[2Jlost." };
const BESIDE = { ...AWAY, line: 22, description: "Stock leaks here." };

test("nears come first, then the places that most attempts point at", async () => {
  const shop = await reviewedShop({ a: [LONE, AWAY, NEAR], b: [HIT, BESIDE, { ...AWAY, line: 38 }], c: [AWAY] });
  await shop.runAll();
  const before = treeOf(`${shop.dir}/out`);
  expect(await shop.groups()).toMatchObject([
    { task: "shop", file: "src/cart.js", defect: "sign", findings: [{ ...NEAR, attempts: ["shop/a/1"] }] },
    {
      file: "src/stock.js",
      defect: null,
      findings: [
        { ...AWAY, attempts: ["shop/a/1", "shop/c/1"] },
        { ...BESIDE, attempts: ["shop/b/1"] },
      ],
    },
    { file: "src/orders.js", defect: null, findings: [LONE] },
    { file: "src/stock.js", defect: null, findings: [{ line: 38 }] },
  ]);
  const { stdout } = await shop.cli(["triage"]);
  expect(stdout).toContain("To triage: 1 near and 4 unmatched findings.");
  expect(stdout).toContain("An order is \\x1b[2Jlost.");
  expect(treeOf(`${shop.dir}/out`)).toEqual(before);
});

test("flags store rulings and score again, and a later ruling replaces an earlier one", async () => {
  const shop = await reviewedShop({ a: [NEAR], b: [OTHER_NEAR], c: [HIT] });
  await shop.runAll();
  const [near, other, hit] = (await shop.groups("--all"))[0].findings;
  expect(await shop.groups("--accept", near.id, "--reject", other.id, "--reject", hit.id)).toEqual([]);
  expect(shop.score("a").defects).toMatchObject([{ hit: true, hitBy: "person", near: false }]);
  for (const agent of ["b", "c"]) expect(shop.score(agent).defects).toMatchObject([{ hit: false, near: false }]);
  expect(shop.json("out/summary.json").agents[0].recall.count).toBe(1);
  expect((await shop.cli(["triage", "--reject", near.id])).stdout).toContain('does not describe "sign"');
  expect(shop.score("a").defects[0].hit).toBe(false);
});

test("a person can accept a finding at a defect that the rules call a miss", async () => {
  const shop = await reviewedShop({ a: [{ ...NEAR, line: 1, endLine: 40 }] });
  await shop.runAll();
  const [group] = await shop.groups();
  expect(group).toMatchObject({ defect: "sign", findings: [{ status: "unmatched" }] });
  await shop.cli(["triage", "--accept", group.findings[0].id]);
  expect(shop.score("a").defects[0].hitBy).toBe("person");
});

test("accepting a finding away from any defect changes no figure until the key has the fault", async () => {
  const shop = await reviewedShop({ a: [AWAY] });
  await shop.runAll();
  const summary = shop.read("out/summary.json");
  expect(await shop.groups("--accept", (await shop.groups())[0].findings[0].id)).toEqual([]);
  expect(shop.score("a").findingDetails).toMatchObject([{ defect: null, ruling: { by: "person", accepted: true } }]);
  expect(shop.read("out/summary.json")).toBe(summary);
  const leak = { id: "leak", file: AWAY.file, lines: 20, why: "Stock is never released.", keywords: ["leak"] };
  shop.write({ "tasks/shop.json": shopSpec({ defects: [...JSON.parse(signSpec()).defects, leak] }) });
  await shop.cli(["score", "--tasks", "tasks/shop.json"]);
  expect(shop.score("a").defects).toMatchObject([{ hit: false }, { id: "leak", hit: true }]);
});

test("a wrong id stores nothing, and a damaged ruling is named", async () => {
  const shop = await reviewedShop({ a: [NEAR] });
  await shop.runAll();
  const { id } = (await shop.groups())[0].findings[0];
  for (const [other, message] of [
    ["../x", 'no finding has the id "../x"'],
    [id, "both --accept and --reject"],
  ]) {
    const refused = await shop.cli(["triage", "--accept", id, "--reject", other]);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(existsSync(`${shop.dir}/out/rulings`)).toBe(false);
  shop.write({ [`out/rulings/person/${id}.json`]: "{" });
  const damaged = expect.stringContaining(`${id}.json: this ruling is damaged`);
  expect(await shop.cli(["score"])).toMatchObject({ exitCode: 2, stderr: damaged });
});

test.for([
  ["q", "q\n"],
  ["Ctrl-C", "\u0003"],
  ["Ctrl-D", "\u0004"],
])("on a terminal it shows the code and asks, and %s keeps the answers so far", async ([, stop], context) => {
  needProgram(context, "python3");
  const shop = await reviewedShop({ zebra: [NEAR, AWAY, LONE] });
  await shop.runAll();
  const onTerminal = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const child = execa("python3", ["-c", onTerminal, process.execPath, bin, "triage"], {
    cwd: shop.dir,
    env: { ...shop.env, NO_COLOR: "1" },
    extendEnv: false,
  });
  const keys = ["what\n", "y\n", "s\n", stop];
  let screen = "";
  let answered = 0;
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (screen.split("[q]uit: ").length - 1 > answered) child.stdin.write(keys[answered++] ?? "");
  });
  const { stdout } = await child;
  expect(stdout).toContain("!> 10  export const cart_10 = -10;");
  expect(stdout).toContain("Is it a real fault?");
  expect(stdout.slice(0, stdout.lastIndexOf("[q]uit"))).not.toContain("zebra");
  expect(stdout).toContain("To triage: 0 nears and 2 unmatched findings.");
  expect(shop.score("zebra").defects).toMatchObject([{ hit: true, hitBy: "person" }]);
});
