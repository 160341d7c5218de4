import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIAR, shop } from "../support/shop.ts";

const [ONE, TWO] = ["11111111-aaaa-4bbb-8ccc-000000000001", "11111111-aaaa-4bbb-8ccc-000000000002"];
const REPORT = JSON.stringify({ findings: [] }, null, 2);

/** A session in which the agent has replied so many times, at a dollar each. */
function session(id: string, replies: number, last = REPORT): string {
  const steps = Array.from({ length: replies }, (_, at) => ({
    step_id: at + 1,
    source: "agent",
    message: at === replies - 1 ? last : REPORT,
    metrics: { prompt_tokens: 1, completion_tokens: 1, cost_usd: 1 },
  }));
  return JSON.stringify({ schema_version: "ATIF-v1.6", session_id: id, agent: { name: "x" }, steps }, null, 2);
}

function importer(files: Record<string, string>, bots = {}) {
  const made = shop(bots, files);
  const add = async (agent: string, ...names: string[]) => {
    const { stdout, stderr } = await made.cli(["import", "tasks/shop.json", ...names, "--agent", agent, "--json"]);
    expect(stdout, stderr).not.toBe("");
    const { attempts, agents, spent } = JSON.parse(stdout);
    return { stderr, trials: attempts.planned, errors: attempts.error, agents: agents.length, usd: spent.usd };
  };
  return { ...made, add };
}

const saying = (text: string) => expect.stringContaining(text);

test("one session is one trial, and its longest copy counts", async () => {
  const { add, write } = importer({
    "a.json": session(ONE, 1),
    "cut.json": session(ONE, 3, REPORT.slice(0, 5)),
    "far/.b.txt": `\ufeff${session(ONE, 1).replaceAll("\n", "\r\n")}`,
    "longer.json": session(ONE, 3),
    "other.json": session(TWO, 1),
    "reused-id.json": session(ONE, 1, "Something else."),
  });
  expect(await add("x", "far/.b.txt", "a.json")).toMatchObject({
    trials: 1,
    stderr: saying("a.json is already stored"),
  });
  expect(await add("x", "cut.json", "longer.json", "a.json")).toMatchObject({
    trials: 1,
    usd: 3,
    stderr: saying("longer.json replaces shop/x/1, a shorter copy"),
  });
  expect(await add("y", "a.json")).toMatchObject({
    trials: 1,
    agents: 1,
    stderr: saying("as shop/x/1, under another"),
  });
  write({ "out/attempts/shop/x/1/imported/longer.json": "" });
  expect(await add("x", "other.json")).toMatchObject({ trials: 2, errors: 1 });
  expect(await add("x", "longer.json", "reused-id.json")).toMatchObject({ trials: 3, errors: 0, usd: 5 });
});

test("an export is not added to the folder that holds its attempt, and equal attempts stay apart elsewhere", async () => {
  const { add, run, cli, write } = importer({}, { bot: LIAR });
  await run("--trials", "2");
  for (const trial of [1, 2]) write({ [`${trial}.json`]: (await cli(["export", `shop/bot/${trial}`])).stdout });
  expect(await add("x", "2.json")).toMatchObject({ trials: 2, stderr: saying("already stored as shop/bot/2") });
  expect(await add("x", "1.json", "2.json", "--out", "elsewhere")).toMatchObject({ trials: 2 });
});

test("equal bare reports make as many trials as one command names", async () => {
  const { add } = importer({ "1/r.json": REPORT, "2/r.json": REPORT, "3.json": REPORT.replaceAll("\n", "\r\n") });
  expect(await add("x", "1/r.json", "2/r.json")).toMatchObject({ trials: 2 });
  expect(await add("x", "3.json")).toMatchObject({ trials: 2, stderr: saying("name all their files at once") });
  expect(await add("x", "1/r.json", "2/r.json", "3.json")).toMatchObject({ trials: 3 });
  expect(await add("y", "3.json")).toMatchObject({ trials: 4, stderr: saying("has the same text as shop/x/1") });
});

test.each([session(ONE, 1), REPORT])("an import with an emptied record is replaced: %#", async (text) => {
  const { add, write } = importer({ "a.json": text });
  await add("x", "a.json");
  write({ "out/attempts/shop/x/1/attempt.json": "" });
  expect(await add("x", "a.json")).toMatchObject({ trials: 1, errors: 0, stderr: saying("a damaged copy") });
});

test("an import of release 0.1.0 whose log is missing is replaced, and paid for once", async () => {
  const text = session(ONE, 1);
  const { add, write, json, dir } = importer({ "a.json": text });
  await add("x", "a.json");
  const path = "out/attempts/shop/x/1/attempt.json";
  const id = createHash("sha256")
    .update(`a.json ${statSync(join(dir, "a.json")).mtimeMs}\n${text}`)
    .digest("hex");
  write({
    [path]: JSON.stringify({ ...json(path), id: undefined, hashes: undefined, source: { name: "a.json", id } }),
  });
  rmSync(join(dir, "out/attempts/shop/x/1/imported/a.json"));
  expect(await add("x", "a.json")).toMatchObject({ trials: 1, errors: 0, usd: 1 });
});

test("a killed replacement keeps its trial and its cost", async () => {
  const { add, dir } = importer({
    "a.json": session(ONE, 2),
    "longer.json": session(ONE, 3),
    "b.json": session(TWO, 1),
  });
  await add("x", "a.json");
  const trial = join(dir, "out/attempts/shop/x/1");
  const names = readdirSync(trial);
  mkdirSync(join(trial, "tries/1"), { recursive: true });
  for (const name of names) renameSync(join(trial, name), join(trial, "tries/1", name));
  expect(await add("x", "b.json")).toMatchObject({ trials: 2, usd: 3 });
  expect(await add("x", "longer.json")).toMatchObject({ trials: 2, usd: 4, stderr: saying("replaces shop/x/1") });
});
