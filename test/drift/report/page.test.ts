import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../../support/browser.ts";
import { cancel, tau2 } from "../../support/drift.ts";
import { project } from "../../support/project.ts";

test("the page lists thousands of conversations, by keyboard and on a phone, and text stays text", async (context) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const runs = Array.from({ length: 3000 }, (_, at) => ({ task: `t${at % 1000}`, calls: [cancel("A")], reward: 1 }));
  const gold = Object.fromEntries([markup, ...runs.map(({ task }) => task)].map((id) => [id, [cancel("A")]]));
  const { cli, dir } = project({ "a.json": tau2(gold, [...runs, { task: markup, calls: [cancel(markup)] }]) });
  expect((await cli(["drift", "a.json", "--out", "out"])).exitCode).toBe(0);
  const viewport = { width: 375, height: 700 };
  const { page, problems } = await openPage(context, join(dir, "out/drift.html"), { viewport });

  expect(await page.textContent("h1")).toBe("1 of 3,001 writes drifted, and 1 of 3,001 gold writes went undone");
  expect(await page.locator("#sequence figure").count()).toBe(3);
  expect(await page.locator("#stories details").count()).toBe(50);
  await page.click("#more");
  expect(await page.textContent("#count")).toBe("100 of 3001 shown");

  await page.selectOption("#kind", "drifted");
  await page.focus("#search");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.textContent("#stories del")).toBe(JSON.stringify(markup));
  expect(await page.textContent("#stories ins")).toBe('"A"');
  expect(await page.getAttribute("#stories [role=img]", "aria-label")).toContain("stock ends at 1.000");
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);

  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.click("#theme");
  expect(await background()).not.toBe(light);
  expect(problems).toEqual([]);
});
