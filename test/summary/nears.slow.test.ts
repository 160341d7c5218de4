import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../support/browser.ts";
import { ALL, botSource, DILIGENT, FINDINGS, type Script, shop } from "../support/shop.ts";

const OTHER_FAULT = { file: "src/cart.js", line: 10, description: "Checkout crashes when the basket is empty." };
/** It hits "rate", and is near "sign". */
const UNSURE: Script = { read: ALL, report: { findings: [OTHER_FAULT, FINDINGS[1]], coverage: { complete: true } } };

test("recall is shown with its upper bound and the commands that settle it, only where there are nears", async () => {
  const { run, cli, json, read, write } = shop({ bot: DILIGENT });
  const sure = await run("--out", "sure");
  for (const text of [sure.stdout, read("sure/summary.md"), read("sure/junit.xml")]) {
    expect(text).not.toMatch(/up to|triage/i);
  }
  write({ "bots/bot.mjs": botSource(UNSURE) });
  const commands = `"overclaim triage 'my out'", or ask a model with "overclaim score 'my out' --judge AGENT"`;
  const { stdout } = await run("--out", "my out");
  expect(stdout).toMatch(/1\/2 \(\d+–\d+%\), up to 2\/2 with nears/);
  expect(stdout).toContain(commands);
  expect(json("my out/summary.json").agents[0]).toMatchObject({
    recall: { count: 1, of: 2, value: 0.5 },
    recallUpper: { count: 2, of: 2, value: 1, high: 1 },
  });
  const [columns = [], cells = []] = read("my out/summary.csv")
    .split("\n")
    .map((line) => line.split(","));
  expect(cells[columns.indexOf("recallUpper.count")]).toBe("2");
  expect(read("my out/summary.md")).toMatch(/`overclaim triage`[\s\S]*\| 50% \(\d+–\d+%\), up to 100% with 1 near \|/);
  expect(read("my out/junit.xml")).toMatch(/hit 1 of 2 defects, up to 2 with 1 near\. .*overclaim triage/);

  const [shown, compared, gated] = await Promise.all([
    cli(["show", "shop/bot/1", "--out", "my out"]),
    cli(["compare", "sure", "my out"]),
    cli(["gate", "my out", "--min-recall", "0.6", "--baseline", "sure"]),
  ]);
  for (const result of [shown, compared, gated]) expect(result.stdout).toContain(commands);
  expect(shown.stdout).toMatch(/1 of 2 hit, up to 2 with 1 near\)\n +≈ near +sign .*\n +✓ hit +rate .* by the rules/);
  expect(shown.stdout).toMatch(/Findings \(2, 1 hit, 1 near\)\n.*basket is empty.\n +≈ .*"sign"/);
  expect(compared.stdout).toMatch(/recall +1 +100% +50% .*\n +with nears +100% +100% +0 /);
  expect(compared.stdout).not.toContain("triage sure");
  expect(gated.stdout).toMatch(
    /FAIL +min-recall +bot +recall 50% \(1\/2\), up to 100% \(2\/2\) with nears; at least 60%/,
  );
  expect(gated.stdout).toMatch(/FAIL +baseline-recall .*With nears, up to 100% → 100%/);
  expect(gated.stdout).toContain("sign (hit 1/1 → 0/1, 1 near)");
});

test("the report marks nears, and says who decided a hit", async (context) => {
  const made = shop({ bot: UNSURE });
  await made.run();
  const { page, url, problems } = await openPage(context, join(made.dir, "out/report.html"));
  expect(await page.innerText("#leaderboard")).toMatch(/up to 100% with 1 near[\s\S]*overclaim triage/);
  await page.goto(`${url}#shop/bot/1`);
  expect(await page.innerText("#defects")).toMatch(/near: sign[\s\S]*hit: rate by the rules/);
  expect(await page.innerText("#findings")).toMatch(/near: sign[\s\S]*hit: rate by the rules/);
  const { groups } = JSON.parse((await made.cli(["triage", "--json"])).stdout);
  await made.cli(["triage", "--accept", groups[0].findings[0].id]);
  await page.reload();
  for (const list of ["#defects", "#findings"]) {
    expect(await page.innerText(list)).toContain("hit: sign by a person's ruling");
  }
  expect((await made.cli(["show", "shop/bot/1"])).stdout).toMatch(/✓ hit +sign .* by a person's ruling/);
  expect(problems).toEqual([]);
});
