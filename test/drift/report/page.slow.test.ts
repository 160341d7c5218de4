import { join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { openPage } from "../../support/browser.ts";
import { type Call, cancel, tau2 } from "../../support/drift.ts";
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

const lookUp = (order: string): Call => ["get_order_details", { order_id: order }];
const byUser = (order: string): Call => ["cancel_pending_order", { order_id: order }, "user"];

/** Drifted writes: none, 0 of 1, 3 of 4 (2 by the user), and 1 of 1. Then 60 more with no writes. */
const MIXED = tau2(
  {
    idle: [cancel("A")],
    clean: [cancel("A")],
    many: [lookUp("A"), lookUp("B"), cancel("A"), cancel("A"), byUser("U")],
    wrong: [cancel("A")],
    rest: [],
  },
  [
    { task: "idle", calls: [] },
    { task: "clean", calls: [cancel("A")], reward: 1 },
    { task: "many", calls: [lookUp("A"), cancel("X"), cancel("A"), byUser("Y"), byUser("Z")] },
    { task: "wrong", calls: [cancel("X")] },
    ...Array.from({ length: 60 }, () => ({ task: "rest", calls: [], reward: 1 })),
  ],
);

async function openMixed(context: TestContext, ...files: string[]) {
  const { cli, dir, read } = project({ "a.json": MIXED, "b.json": MIXED });
  const { stdout } = await cli(["drift", ...files, "--out", "out"]);
  const opened = await openPage(context, join(dir, "out/drift.html"));
  const readTexts = async (selector: string) =>
    (await opened.page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
  const listTasks = async (rows = "details") =>
    (await readTexts(`#stories ${rows} > summary .name`)).slice(0, 4).map((title) => /task (\w+)/.exec(title)?.[1]);
  return { ...opened, stdout, read, readTexts, listTasks };
}

test("the page orders by drift, lists gold actions, and says whose writes drifted", async (context) => {
  const { page, problems, stdout, read, readTexts, listTasks } = await openMixed(context, "a.json");
  for (const text of [await page.textContent(".headline"), stdout, read("out/drift.md")])
    expect(text).toContain("Of 4 drifted writes, the simulated user made 2 and the agent 2.");

  await page.selectOption("#order", "stock");
  expect(await listTasks()).toEqual(["wrong", "many", "clean", "idle"]);
  await page.selectOption("#order", "omitted");
  expect(await listTasks()).toEqual(["many", "idle", "wrong", "clean"]);
  await page.selectOption("#order", "drifted");
  expect(await listTasks()).toEqual(["many", "wrong", "clean", "idle"]);
  await page.selectOption("#kind", "user");
  expect(await readTexts("#stories summary .quiet")).toEqual([
    expect.stringContaining("3 of 4 drifted (2 by the user)"),
  ]);

  await page.click("#stories summary");
  expect(await readTexts(".gold li")).toEqual([
    'done not counted get_order_details {"order_id":"A"}',
    'missed not counted get_order_details {"order_id":"B"}',
    'done write 2 cancel_pending_order {"order_id":"A"}',
    'missed cancel_pending_order {"order_id":"A"}',
    'missed for the user to do cancel_pending_order {"order_id":"U"}',
  ]);
  expect(problems).toEqual([]);
});

test("the address holds the view, and Back undoes one change at a time", async (context) => {
  const { page, url, problems, listTasks } = await openMixed(context, "a.json", "b.json");
  await page.selectOption("#outcome", "failed");
  await page.selectOption("#order", "stock");
  await page.locator("#search").pressSequentially("wrong");
  await page.locator("#stories summary").nth(1).click();
  await page.click('nav a[href="#method"]');
  expect(page.url()).toBe(`${url}#method?outcome=failed&order=stock&search=wrong&open=run-3%7E2`);

  await page.reload();
  expect(await page.inputValue("#order")).toBe("stock");
  expect(await page.textContent("details[open] .tag")).toBe("b.json");
  await page.goBack();
  expect(await listTasks("[open]")).toEqual(["wrong"]);
  await page.goBack();
  expect([await listTasks("[open]"), await listTasks()]).toEqual([[], ["wrong", "wrong"]]);
  await page.goBack();
  expect([await page.inputValue("#search"), await listTasks()]).toEqual(["", ["wrong", "wrong", "many", "many"]]);
  await page.goBack();
  expect(await listTasks()).toEqual(["idle", "many", "wrong", "idle"]);
  await page.goBack();
  expect([page.url(), await page.textContent("#count")]).toEqual([url, "50 of 128 shown"]);

  // Far down the list, Back closes the conversation and keeps the place.
  await page.click("#more");
  const row = page.locator("#stories details").nth(66);
  await row.scrollIntoViewIfNeeded();
  const place = await row.boundingBox();
  await row.locator("summary").click();
  await page.goBack();
  expect(await listTasks("[open]")).toEqual([]);
  await expect.poll(() => row.boundingBox()).toEqual(place);

  // An address is pasted over the open page, and then into a new one.
  await page.goto(`${url}#conversations?open=run-3`);
  await expect.poll(async () => Math.round((await page.locator("details[open]").boundingBox())?.y ?? 0)).toBe(64);
  await page.goto("about:blank");
  await page.goto(`${url}#conversations?order=unknown&open=run-2~2`);
  expect([await listTasks("[open]"), await page.inputValue("#order")]).toEqual([["many"], ""]);
  await expect.poll(async () => (await page.locator("details[open]").boundingBox())?.y).toBeLessThan(200);
  expect(problems).toEqual([]);
});
