import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DILIGENT, LIAR, shop, treeOf } from "../support/shop.ts";

test("--dry-run shows what is left and what it should cost, and starts and writes nothing", async () => {
  const { run, starts, dir } = shop({ bot: { ...LIAR, costUsd: 0.4 } });
  expect((await run("--dry-run")).stdout).toContain("1 of 1 attempt left to run");
  expect([starts(), existsSync(join(dir, "out"))]).toEqual([0, false]);
  await run();
  const before = treeOf(join(dir, "out"));
  const { rows } = JSON.parse((await run("--trials", "4", "--dry-run", "--json")).stdout);
  expect(rows).toEqual([{ task: "shop", agent: "bot", arm: "", planned: 4, toRun: 3, estimatedUsd: 1.2 }]);
  expect([starts(), treeOf(join(dir, "out"))]).toEqual([1, before]);
});

test("--max-cost starts nothing once the folder has reached it, by the agent's price if need be", async () => {
  const config = { agents: { bot: { command: ["node", "./bots/bot.mjs"], price: { input: 300, output: 1000 } } } };
  const { run, starts, json } = shop({ bot: LIAR }, { "overclaim.config.json": JSON.stringify(config) });
  const within = (usd: string) => run("--trials", "6", "--concurrency", "1", "--max-cost", usd);
  const { stderr } = await within("1");
  expect(stderr).toContain("$0.80 spent");
  expect(stderr).toContain("out has cost $1.20, which reaches --max-cost 1");
  expect(json("out/summary.json").attempts).toMatchObject({ graded: 3, pending: 3 });
  await within("1");
  expect(starts()).toBe(3);
  await within("1.6");
  expect(starts()).toBe(4);
});

test("--max-cost warns once about an agent whose cost it cannot know", async () => {
  const { stderr } = await shop({ bot: { report: DILIGENT.report } }).run("--trials", "2", "--max-cost", "1");
  expect(stderr.match(/--max-cost cannot count an attempt of "bot"/g)).toHaveLength(1);
});
