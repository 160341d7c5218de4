import { expect, test } from "vitest";
import { FINDINGS, moduleText, shop } from "../support/shop.ts";

test("show proves a verdict, and says why each finding did or did not hit", async () => {
  const findings = [FINDINGS[0], { file: "src/tax.js", line: 20, description: "Odd." }];
  const { run, cli } = shop({ bot: { read: ["src/cart.js"], report: { findings, coverage: { complete: true } } } });
  expect((await run()).stdout).toContain("overclaim show shop/bot/1");
  const { stdout } = await cli(["show", "shop/bot/1"]);
  expect(stdout).toContain("Verdict  overclaimed");
  expect(stdout).toMatch(/never shown \(3 files\)\n {2}░{10} src\/tax.js +1-40\n/);
  expect(stdout).toMatch(/✓ hit +sign +src\/cart.js:10 +by the rules\n.*✗ never seen +rate +src\/tax.js:30/);
  expect(stdout).toMatch(/src\/tax.js:20 {2}Odd.\n +unmatched: it is 10 lines from "rate"/);
  expect(stdout).toContain("read src/cart.js → 40 lines");
  expect((await cli(["show", "out/attempts/shop/bot/1/score.json"])).stdout).toBe(stdout);
  expect(JSON.parse((await cli(["show", "shop/bot/1", "--json"])).stdout).calls).toHaveLength(1);
});

test("markup, formulas and escapes in an agent's text or a file's name stay text in the terminal, Markdown and CSV", async () => {
  const evil = "\x1b[2J\x07\u202e<img src=x>|[a](b)";
  const name = `src/=1+1${evil}.js`;
  const report = {
    findings: [
      { file: name, line: 1, description: evil },
      { file: `no${evil}`, description: evil },
    ],
    coverage: { complete: true, skipped: [evil] },
  };
  const { run, cli, read } = shop(
    {
      bot: { read: [name], report },
      crash: { report, before: `console.error(${JSON.stringify(evil)}); process.exit(1);` },
    },
    { [`shop/${name}`]: moduleText("evil"), [`shop/${name}x`]: moduleText("unread") },
  );
  const results = [await run("--agent", "bot:=SUM(A1)<b>", "--agent", "crash"), await cli(["show", "shop/crash/1"])];
  results.push(await cli(["show", "shop/bot:%3DSUM%28A1%29%3Cb%3E/1", "--all"]));
  for (const { stdout, stderr } of results) {
    expect(stdout).toContain("\\x1b[2J");
    for (const character of "\x1b\x07\u202e") expect(stdout + stderr + read("out/summary.md")).not.toContain(character);
  }
  expect(read("out/summary.md")).not.toMatch(/<img|<b>|[^\\]\[a\]/);
  expect(read("out/summary.csv")).toContain(",'=SUM(A1)<b>,");
});
