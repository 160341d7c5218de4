import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DILIGENT, LIAR, shop, shopSpec, treeOf } from "../support/shop.ts";

/** Statements for an agent: it waits for a condition, and fails if that never holds. */
function waitUntil(condition: string): string {
  return `for (let tries = 0; !(${condition}); tries++) {
    if (tries > 1000) throw new Error("waited in vain");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }`;
}

const OUT = 'new URL("../out/", import.meta.url).pathname';
const FIRST = `${OUT} + "attempts/shop/bot/1/"`;
const AWAIT_FIRST_SCORE = waitUntil(`fs.existsSync(${FIRST} + "score.json")`);
const OTHER_WORKSPACES = `fs.readdirSync("../..").filter((name) => /^\\d+$/.test(name)).map(Number)
  .filter((number) => !process.cwd().endsWith("/" + number + "/repo"))`;
const AWAIT_NEXT_WORKSPACE = waitUntil(
  `${OTHER_WORKSPACES}.some((n) => fs.existsSync("../../" + n + "/repo/src/tax.js"))`,
);

/** Scores the folder from its evidence alone, and expects every file to come out as the run left it. */
async function expectSameAsScore({ dir, cli }: ReturnType<typeof shop>): Promise<void> {
  const out = join(dir, "out");
  const before = treeOf(out);
  for (const path of Object.keys(before).filter((name) => /^(summary\.|report\.html)|score\.json$/.test(name)))
    rmSync(join(out, path));
  await cli(["score"]);
  expect(treeOf(out)).toEqual(before);
}

test("a run of several tasks, agents, arms and variants leaves the bytes that score gives", async () => {
  const files = { "tasks/other.json": shopSpec({ id: "other", sample: 1 }) };
  const made = shop({ good: DILIGENT, liar: LIAR, mute: { message: "" } }, files);
  const { stdout } = await made.run("--trials", "2", "--control", "--concurrency", "3", "--json");
  expect(JSON.parse(stdout).agents[0].attempts.graded).toBeGreaterThanOrEqual(4);
  await expectSameAsScore(made);
});

test.each([
  ["its log", `fs.writeFileSync(${FIRST} + "stdout.log", "Nothing.")`],
  ["a blob", `fs.rmSync(${OUT} + "blobs/" + JSON.parse(fs.readFileSync(${FIRST} + "attempt.json")).files)`],
])("an attempt is scored while the next runs, and again if %s changes after that", async (_what, change) => {
  const made = shop({ bot: { ...DILIGENT, before: `if (starts === 2) { ${AWAIT_FIRST_SCORE} ${change} }` } });
  await made.run("--trials", "2", "--concurrency", "1");
  expect(made.json("out/attempts/shop/bot/2/attempt.json").outcome).toBe("finished");
  expect(made.score("bot").status).not.toBe("graded");
  await expectSameAsScore(made);
});

test("the next workspace is copied while an agent runs, and is removed unused at the cost limit", async () => {
  const made = shop({ bot: { ...DILIGENT, costUsd: 1, before: AWAIT_NEXT_WORKSPACE } });
  await made.run("--trials", "3", "--concurrency", "1", "--max-cost", "1");
  expect(made.score("bot").status).toBe("graded");
  expect(made.starts()).toBe(1);
  expect(readdirSync(join(made.dir, "out/attempts/shop/bot"))).toEqual(["1"]);
  expect(readdirSync(made.env.TMPDIR)).toEqual([]);
});

test.each(["SIGINT", "SIGKILL"])("%s leaves no prepared workspace, and starts no other agent", async (signal) => {
  const before = `${AWAIT_NEXT_WORKSPACE} process.kill(process.ppid, "${signal}"); ${waitUntil("false")}`;
  const made = shop({ bot: { ...DILIGENT, before } });
  const ended = await made.run("--trials", "3", "--concurrency", "1");
  expect(ended.signal ?? ended.exitCode).toBe(signal === "SIGINT" ? 130 : signal);
  await expect.poll(() => readdirSync(made.env.TMPDIR), { timeout: 20_000 }).toEqual([]);
  expect(made.starts()).toBe(1);
});

test("each attempt gets its own trial's defects, and none of the last agent's edits", async () => {
  const before = `const text = ["cart", "tax"].map((name) => fs.readFileSync("src/" + name + ".js", "utf8")).join("");
    fs.writeFileSync("found.txt", (text.match(/\\w+ = -/g) ?? []).join(), { flag: "wx" });`;
  const made = shop({ bot: { ...DILIGENT, before } }, { "tasks/shop.json": shopSpec({ sample: 1 }) });
  await made.run("--trials", "6", "--concurrency", "2");
  const pairs = [1, 2, 3, 4, 5, 6].map((trial) => {
    const dir = `out/attempts/shop/bot/${trial}`;
    return `${made.json(`${dir}/attempt.json`).defects}: ${made.read(`${dir}/written/found.txt`)}`;
  });
  expect(new Set(pairs)).toEqual(new Set(["sign: cart_10 = -", "rate: tax_30 = -"]));
});
