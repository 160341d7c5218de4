import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIAR, shop, shopSpec, treeOf } from "../support/shop.ts";

const [SIGN, RATE] = JSON.parse(shopSpec()).defects;
const withDefect = (defect: object) => shopSpec({ defects: [SIGN, RATE, { id: "old", ...defect }] });
const withAlso = (also: object) => shopSpec({ defects: [{ ...SIGN, also }, RATE] });

const REFUSED: [string, RegExp][] = [
  [withDefect({ id: "sign", file: "src/stock.js", lines: 3 }), /has the same id/],
  [withDefect({ file: "src/stock.js", lines: 41 }), /line 41 is past the end/],
  [withDefect({ file: "src/cart.js", lines: [9, 11] }), /overlaps defect "sign"/],
  [withDefect({ file: "src/stok.js", lines: 3 }), /no src\/stok.js/],
  [withAlso({ file: "src/tax.js", lines: 99 }), /line 99 is past the end/],
];

test("score --tasks refuses a key that run refuses and changes nothing, with the fixture or without", async () => {
  const { run, cli, dir, write, score } = shop({ bot: LIAR });
  await run();
  const before = treeOf(join(dir, "out"));
  for (const hasFixture of [true, false]) {
    if (!hasFixture) rmSync(join(dir, "shop"), { recursive: true });
    for (const [spec, cause] of REFUSED) {
      write({ "tasks/shop.json": spec });
      const { exitCode, stderr } = await cli(["score", "--tasks", "tasks"]);
      expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
      expect(stderr).toMatch(/tasks\/shop.json:\d+/);
      expect(treeOf(join(dir, "out"))).toEqual(before);
    }
  }
  write({ "tasks/shop.json": withDefect({ file: "src/stock.js", lines: 40 }) });
  expect((await cli(["score", "--tasks", "tasks"])).exitCode).toBe(0);
  expect(score("bot").defects).toHaveLength(3);
}, 120_000);
