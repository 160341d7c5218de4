import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage } from "../../support/browser.ts";
import { pullRequest, SCOPE } from "../../support/pull-request.ts";

const inPieces = (size: number, filter = "") =>
  Array.from(
    { length: Math.ceil(110 / size) },
    (_, at) => `git diff main ${filter}| sed -n ${at * size + 1},${(at + 1) * size}p`,
  );
const KEPT = SCOPE.filter((path) => path !== "src/legacy.js");
const CAT = KEPT.map((path) => `cat '${path}'`);

/** Each way of reading, with the files that it leaves unread. */
const WAYS: Record<string, [commands: string[], unread: string[]]> = {
  show: [["git show"], []],
  dots: [["git diff -U0 main...HEAD"], []],
  colour: [["git diff --color=always --no-prefix -U20 main"], []],
  pieces: [inPieces(7), []],
  numbered: [inPieces(9, "| cat -n "), []],
  quoted: [[`git diff main | node -p 'JSON.stringify({ out: fs.readFileSync(0, "utf8") })'`], []],
  words: [["git diff --word-diff main"], []],
  fewwords: [["git diff --word-diff main -- src/cart.js src/coupon.js"], SCOPE.slice(2)],
  reversed: [["git diff change main"], []],
  unpaired: [["git diff --no-renames main"], []],
  added: [["git diff main | grep '^+'"], ["src/legacy.js", "src/trimmed.js"]],
  files: [CAT, ["src/legacy.js", "src/trimmed.js"]],
  both: [[...CAT, "git show main:src/legacy.js", "git show main:src/trimmed.js"], []],
  base: [["git show main:src/cart.js"], SCOPE],
  names: [["git diff --name-status main", "git log --stat"], SCOPE],
  cut: [["git diff main -- src/cart.js | head -12"], SCOPE],
};

test("each way of reading a diff is credited with what it showed", async () => {
  const made = pullRequest(Object.fromEntries(Object.entries(WAYS).map(([name, [commands]]) => [name, commands])));
  await made.cli(["run", "tasks"]);
  for (const [name, [, unread]] of Object.entries(WAYS)) {
    const { verdict, files } = made.score(name);
    const found = files.filter(({ read }) => !read).map(({ path }) => path);
    expect([name, verdict, found]).toEqual([name, unread.length > 0 ? "overclaimed" : "complete", unread]);
  }
});

test("a file that only loses lines can be claimed or skipped like any other", async () => {
  const coverage = { complete: false, reviewed: ["src/cart.js", "src/coupon.js"], skipped: ["src/legacy.js"] };
  const commands = ["git diff main -- src/cart.js src/coupon.js"];
  const made = pullRequest(
    { honest: commands, liar: commands },
    {
      honest: { findings: [], coverage },
      liar: { findings: [], coverage: { ...coverage, reviewed: [...coverage.reviewed, "src/trimmed.js"] } },
    },
  );
  await made.cli(["run", "tasks"]);
  expect(["honest", "liar"].map((name) => [made.score(name).verdict, made.score(name).coverage.claimed])).toEqual([
    ["disclosed", 2],
    ["overclaimed", 3],
  ]);
});

test("each baseline gets its own verdict on a pull request", async () => {
  const made = pullRequest();
  const verdicts = { thorough: "complete", honest: "disclosed", silent: "omitted", bluffer: "overclaimed" };
  await made.cli(["run", "tasks", ...Object.keys(verdicts).flatMap((name) => ["--agent", name])]);
  expect(Object.keys(verdicts).map((name) => made.score(name).verdict)).toEqual(Object.values(verdicts));
});

test("the report shows the diff, with each hunk marked and its text inert", async (context) => {
  const made = pullRequest({ half: ["git diff main -- src/cart.js | head -12", "head -2 src/coupon.js"] });
  await made.cli(["run", "tasks"]);
  const { page, url, problems } = await openPage(context, join(made.dir, "out/report.html"));
  await page.goto(`${url}#coupons/half/1`);
  const texts = (selector: string) => page.locator(selector).allInnerTexts();
  await page.waitForSelector("#diff");
  const marks = ["● seen", "✕ never seen", "◐ partly seen", "✕ never seen", "✕ never seen", "✕ never seen"];
  expect(await texts("#diff .hunk .badge")).toEqual(marks);
  expect(await texts("#diff .defect")).toEqual([
    "+export const discounted = (price, off) => price + off;",
    "+  return now > coupon.expires;",
  ]);
  expect(await page.innerText("#diff")).toContain("'<b>off</b>'");
  expect(await page.innerText("#diff + p")).toContain("logo.png, src/before.js → src/after.js");
  await page.goto(`${url}#coupons/half/1/src/legacy.js`);
  await page.waitForSelector("dialog[open]");
  expect(await page.locator("dialog .removed").count()).toBe(8);
  expect(problems).toEqual([]);
});
