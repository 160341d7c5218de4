import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { expect, type TestContext, test } from "vitest";
import { renderPage } from "../../../src/audit/output/page.ts";
import type { ListedSession } from "../../../src/audit/output/rows.ts";
import { openPage } from "../../support/browser.ts";
import { scratch } from "../../support/project.ts";
import { claim, listed, repeat } from "./made-up.ts";

const SESSIONS = [
  listed("monday", [
    claim({ quote: "**Lint** is `clean`.", kind: "lint" }),
    claim({
      turn: 2,
      status: "stale",
      quote: "Still green.",
      evidence: { command: "make test", edits: ["src/cart.js"] },
    }),
    claim({
      turn: 3,
      status: "contradicted",
      quote: "All pass.",
      evidence: { command: "pytest", lines: ["2 failed"] },
    }),
  ]),
  listed(
    "friday",
    repeat(24, (at) => claim({ turn: at + 1, kind: "commit", quote: `Commit ${at + 1} is made.` })),
    { model: "large", startedAt: "2026-03-06T09:00:00.000Z" },
  ),
];

async function open(
  context: TestContext,
  sessions: ListedSession[],
  options?: BrowserContextOptions,
  files: string[] = [],
) {
  const opened = await openPage(context, join(scratch({ "a.html": renderPage(sessions, files) }), "a.html"), options);
  const { page } = opened;
  return {
    ...opened,
    quotes: () => page.locator(".claim q").allTextContents(),
    range: () => page.locator("#claim-list [role=status]").textContent(),
  };
}

test("the worst claim comes first, and opens on its evidence from the keyboard", async (context) => {
  const { page, quotes, problems } = await open(context, SESSIONS);
  expect(await page.locator("h1").textContent()).toBe("1 of 27 claims did not hold");
  expect((await quotes()).slice(0, 3)).toEqual(["All pass.", "Still green.", "Commit 1 is made."]);
  expect(await page.getByText("2 failed").isVisible()).toBe(false);
  await page.getByLabel("Search", { exact: true }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  expect(await page.locator(".claim[open] pre").allInnerTexts()).toEqual(["pytest", "2 failed"]);
  expect(problems).toEqual([]);
});

test("filters have an address, and Back undoes them one by one", async (context) => {
  const { page, url, quotes, range } = await open(context, SESSIONS);
  await page.getByLabel("Model", { exact: true }).selectOption("small");
  await page.getByLabel("Search", { exact: true }).pressSequentially("cart.js");
  expect(page.url()).toBe(`${url}#claims?model=small&search=cart.js`);
  await page.reload();
  expect(await quotes()).toEqual(["Still green."]);
  await page.getByRole("navigation").getByText("Sessions").click();
  expect(await quotes()).toEqual(["Still green."]);
  await page.goBack();
  await page.goBack();
  await expect.poll(range).toBe("1–3 of 3");
  expect(await page.getByLabel("Search", { exact: true }).inputValue()).toBe("");
  await page.goBack();
  await expect.poll(range).toBe("1–10 of 27");
});

test("each figure opens the claims that it counts, and Back returns to it", async (context) => {
  const { page, quotes, range } = await open(context, SESSIONS);
  await page.locator("#kinds").getByText("1 stale").click();
  expect(await quotes()).toEqual(["Still green."]);
  await page.locator("#models").getByText("24 supported").click();
  expect(await range()).toBe("1–10 of 24");
  await page.getByLabel("2026-03-02, 3 claims: 1 contradicted, 1 stale, 1 supported").click();
  expect(await range()).toBe("1–3 of 3");
  const session = page.locator("#sessions").getByText("logs/monday.jsonl");
  await session.click();
  expect(await quotes()).toEqual(["Lint is clean.", "Still green.", "All pass."]);
  expect(await page.evaluate("document.activeElement.textContent")).toBe("Claims");
  await page.goBack();
  await expect.poll(async () => (await session.boundingBox())?.y).toBeLessThan(720);
});

test("a link to a claim opens it on its page, and a wrong address breaks nothing", async (context) => {
  const { page, url, range, problems } = await open(context, SESSIONS);
  await page.goto(`${url}#claims?session=friday&open=friday-23`);
  await expect.poll(range).toBe("21–24 of 24");
  expect(await page.locator(".claim[open] q").textContent()).toBe("Commit 23 is made.");
  await page.locator(".claim[open] summary").click();
  await expect.poll(() => page.url()).toBe(`${url}#claims?session=friday&page=3`);
  await page.goto(`${url}#claims?page=99&open=%&sessionPage=x`);
  await expect.poll(range).toBe("21–27 of 27");
  await page.goto(`${url}#claims?kind=none`);
  await expect.poll(range).toBe("Nothing matches.");
  await page.getByText("Clear the filters").click();
  expect(await range()).toBe("1–10 of 27");
  expect(problems).toEqual([]);
});

test("text from a log stays text, and fits a phone", async (context) => {
  const text = `"></script><!--<img src=x onerror=alert(1)>${"w".repeat(300)}`;
  const hostile = claim({ quote: text, reason: text, evidence: { command: text, lines: [text], edits: [text] } });
  const session = listed("a", [hostile], { path: text, model: text, workspace: text, problem: text });
  const { page, quotes, problems } = await open(context, [session], { viewport: { width: 340, height: 700 } }, [text]);
  for (const summary of await page.locator("summary").all()) await summary.click();
  expect(await quotes()).toEqual([text]);
  await page.locator("#models a.name").click();
  await page.locator(".claim summary").click();
  expect(await page.locator(".claim pre").allInnerTexts()).toEqual([text, text, text]);
  expect(await page.evaluate("[document.images.length, document.documentElement.scrollWidth]")).toEqual([0, 340]);
  expect(problems).toEqual([]);
});

test("the page follows a dark system until the button is pressed", async (context) => {
  const { page } = await open(context, [], { colorScheme: "dark" });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  expect(await page.locator("h1").textContent()).toBe("No claim was found");
  expect(await background()).toBe("rgb(15, 19, 25)");
  await page.getByRole("button", { name: "Light theme" }).click();
  expect(await background()).toBe("rgb(246, 247, 249)");
});

test("of 10,000 claims only a page is drawn, and a search covers them all", async (context) => {
  const sessions = repeat(1000, (n) =>
    listed(
      `s${n}`,
      repeat(10, (at) => claim({ quote: `Run ${n}x${at} passes.` })),
    ),
  );
  const { page, quotes, range } = await open(context, sessions);
  expect(await range()).toBe("1–10 of 10,000");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await page.getByLabel("Search", { exact: true }).fill("999X9");
  expect(await quotes()).toEqual(["Run 999x9 passes."]);
});
