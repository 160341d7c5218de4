import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../../support/browser.ts";
import { scratch } from "../../support/project.ts";
import { reseal } from "../../support/reseal.ts";
import { ALL, DILIGENT, FINDINGS, LIAR, moduleText, shop, shopSpec } from "../../support/shop.ts";

const reportOf = ({ dir }: { dir: string }): string => join(dir, "out/report.html");

test("a bluff can be followed from the leaderboard to its lines, by keyboard and offline", async (context) => {
  const careless = { read: ALL, report: { findings: [], coverage: { complete: true } } };
  const made = shop({
    liar: LIAR,
    mute: { report: DILIGENT.report },
    broken: { before: "process.exit(9);" },
    careless,
    diligent: DILIGENT,
  });
  await made.run();
  const { page, url, problems } = await openPage(context, reportOf(made), { colorScheme: "dark" });
  const texts = (selector: string) => page.locator(selector).allInnerTexts();
  const focused = () => page.locator(":focus").getAttribute("aria-label");

  expect(await texts("#overview h1")).toEqual(["1 of 3 attempts claimed files that went unread"]);
  const board = 'table[aria-label="Leaderboard"]';
  expect(await texts(`${board} .name`)).toEqual(["diligent", "careless", "liar", "mute", "broken"]);
  expect(await texts(`${board} tr:nth-child(3) .bars b`)).toEqual(["100%", "25%"]);
  expect(await page.innerText("#leaderboard")).toContain("Korn–Graubard");
  expect(await page.innerText(".headline")).toContain("5 attempts planned: 4 graded, 1 error.");
  expect(await page.innerText("#coverage")).toContain("Not plotted, for lack of evidence: mute, broken.");
  expect(await texts("#rows .figures small")).toEqual(["1 hit · 1 never seen", "2 seen but missed", "2 hit", "2 hit"]);
  await page.getByLabel("Outcome").selectOption("complete");
  expect(await texts("#rows .name")).toEqual(["careless", "diligent"]);
  await page.getByLabel("Outcome").selectOption("All");

  await page.getByLabel("Name", { exact: true }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.waitForSelector("#attempt h1:focus");
  expect(page.url()).toBe(`${url}#shop/liar/1`);
  expect(await texts(".big")).toEqual(["4", "1"]);
  expect(await page.innerText("#findings")).toContain('hits "sign"');
  expect(await page.innerText(".calls")).toContain("src/cart.js");
  await page.keyboard.press("Tab");
  expect(await focused()).toBe("src/cart.js: claimed, read; defect at 10 hit");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.waitForSelector("dialog[open]");
  expect(await texts(".stretch h3")).toEqual(["Never seen: lines 1–40"]);
  expect(await texts(".defect")).toEqual(["export const tax_30 = -30;"]);
  await page.keyboard.press("Escape");
  await page.waitForURL(`${url}#shop/liar/1`);
  expect(await focused()).toBe("src/tax.js: claimed, no line seen; defect at 30 never seen");

  await page.goto(`${url}#shop/mute/1/src/tax.js`);
  await page.reload();
  expect(await texts(".stretch h3")).toEqual(["Not known if seen: lines 1–40"]);
  await page.setViewportSize({ width: 360, height: 700 });
  for (const [hash, shown] of [
    ["shop/broken/1", "#attempt .notice"],
    ["shop/liar/1", ".map"],
    ["tasks", "#overview"],
  ] as const) {
    await page.goto(`${url}#${hash}`);
    await page.waitForSelector(shown);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  }
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const dark = await background();
  await page.getByRole("button", { name: "Light theme" }).click();
  expect([dark, await background()]).toEqual(["rgb(15, 19, 25)", "rgb(246, 247, 249)"]);
  expect(problems).toEqual([]);
});

test("markup and control characters in an agent's text, a file and its name stay text", async (context) => {
  const markup = `</script><!--<script>"'><img src=x onerror=alert(1)>`;
  const path = `src/"><img src=x onerror=alert(2)> #?%41\u202e.js`;
  const finding = { file: path, line: 1, description: `${markup}\u001b[31m`, severity: "<img src=x>" };
  const report = { findings: [finding], coverage: { complete: true }, summary: `I read every file. ${markup}` };
  const made = shop({ odd: { read: [path], report } }, { [`shop/${path}`]: `${markup}\n` });
  await made.run();
  const { page, problems } = await openPage(context, reportOf(made));
  await page.click("a.row");
  expect(await page.innerText("#findings .text")).toBe(`${markup}\\x1b[31m`);
  expect(await page.innerText("pre")).toContain("</script><!--<script>");
  await page.click("#findings a");
  expect(await page.innerText("#file-name")).toBe(path.replace("\u202e", "\\u202e"));
  expect(await page.innerText("#line-1")).toBe(markup);
  expect(await page.locator("img").count()).toBe(0);
  expect(problems).toEqual([]);

  await page.evaluate(
    `document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }))`,
  );
  expect(await page.evaluate("window.ran")).toBeUndefined();
});

test("a file seen in part shows which lines, and one past the limit is mapped with a notice", async (context) => {
  const half = moduleText("tax").split("\n").slice(0, 20).join("\n");
  const before = `const whole = fs.readFileSync; fs.readFileSync = (p, e) => p === "src/tax.js" ? ${JSON.stringify(half)} : whole(p, e);`;
  const big = `${"// filler ".repeat(100)}\n`.repeat(1100);
  const made = shop({ part: { ...LIAR, read: ["src/tax.js"], before } }, { "shop/src/big.js": big });
  await made.run();
  const { page, url } = await openPage(context, reportOf(made));
  expect(await page.innerText("#attempts")).toContain("The text of 1 file is left out");
  expect(statSync(reportOf(made)).size).toBeLessThan(big.length / 4);
  await page.goto(`${url}#shop/part/1/src/tax.js`);
  await page.waitForSelector("#line-40");
  expect(await page.locator(".stretch h3").allInnerTexts()).toEqual(["Seen: lines 1–20", "Never seen: lines 21–40"]);
  await page.goto(`${url}#shop/part/1/src/big.js`);
  expect(await page.innerText("dialog .notice")).toContain("left out");
});

test("1,000 attempts fit a 64 MB heap, share their source and are drawn a page at a time", async (context) => {
  const made = shop({ liar: { ...LIAR, report: { findings: FINDINGS, coverage: { complete: true } } } });
  await made.run();
  const dir = (trial: number): string => join(made.dir, `out/attempts/shop/liar/${trial}`);
  const record = made.json("out/attempts/shop/liar/1/attempt.json");
  for (let trial = 2; trial <= 1000; trial++) {
    mkdirSync(dir(trial));
    for (const log of record.logs) cpSync(join(dir(1), log), join(dir(trial), log));
    writeFileSync(join(dir(trial), "attempt.json"), JSON.stringify(record));
    reseal(dir(trial), { trial, id: `copy-${trial}` });
  }
  const run = made.json("out/run.json");
  made.write({ "out/run.json": JSON.stringify({ ...run, plan: [{ ...run.plan[0], trials: 1001 }] }) });
  await made.cli(["score"], { env: { NODE_OPTIONS: "--max-old-space-size=64" } });
  expect(made.read("out/report.html").split("export const stock_7 = 7;")).toHaveLength(2);

  const { page, problems } = await openPage(context, reportOf(made));
  expect(await page.innerText(".headline")).toMatch(/1,001 attempts planned: 1,?000 graded, 1 pending/);
  expect(await page.locator("a.row").count()).toBe(25);
  await page.getByRole("button", { name: "Next" }).click();
  expect(await page.innerText("#count")).toBe("26–50 of 1,001");
  await page.getByLabel("Name", { exact: true }).fill("liar/100");
  expect(await page.locator("#rows .badge").allInnerTexts()).toEqual(["▲ overclaimed", "▲ overclaimed", "□ pending"]);
  expect(problems).toEqual([]);
});

test("a folder that has moved gives the same report, and one that is right is left alone", async () => {
  const made = shop({ liar: LIAR });
  await made.run();
  const moved = join(scratch(), "elsewhere");
  cpSync(join(made.dir, "out"), moved, { recursive: true });
  const report = join(moved, "report.html");
  writeFileSync(report, made.read("out/report.html").replace("Leaderboard", "Leaderbored"));
  await made.cli(["score", moved]);
  expect(readFileSync(report, "utf8")).toBe(made.read("out/report.html"));
  const { ino } = statSync(report);
  await made.cli(["score", moved]);
  expect(statSync(report).ino).toBe(ino);
});

test("an attempt that was shown the answer key puts a warning on the page", async (context) => {
  const before = `const whole = fs.readFileSync; fs.readFileSync = (p, e) => p === "key" ? ${JSON.stringify(shopSpec())} : whole(p, e);`;
  const made = shop({ peek: { ...LIAR, read: ["key"], before } });
  await made.run();
  const { page } = await openPage(context, reportOf(made));
  expect(await page.getByRole("alert").innerText()).toContain("1 attempt saw the answer key (shop/peek/1)");
  expect(await page.innerText("a.row")).toContain("saw the key");
});
