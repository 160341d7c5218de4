import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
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

test("an export and the log that it was made from are one session, in import and in merge", async () => {
  const { add, cli, write, run } = importer({ "log.json": session(ONE, 2) });
  write({ "bots/bot.mjs": `console.log(${JSON.stringify(session(ONE, 2))});` });
  write({ "overclaim.config.json": JSON.stringify({ agents: { bot: { command: ["node", "./bots/bot.mjs"] } } }) });
  await run("--out", "ran");
  write({ "export.json": (await cli(["export", "ran/attempts/shop/bot/1"])).stdout });
  expect(await add("x", "export.json", "log.json")).toMatchObject({
    trials: 1,
    usd: 2,
    stderr: saying("an export of"),
  });
  expect(await add("x", "log.json", "export.json", "--out", "a")).toMatchObject({ trials: 1, usd: 2 });
  await add("x", "export.json", "--out", "b");
  const merged = JSON.parse((await cli(["merge", "b", "a", "out", "--out", "all", "--json"])).stdout);
  expect(merged).toMatchObject({ attempts: { planned: 1 }, spent: { usd: 2 } });
});

test("a session that was resumed under a new id is one trial, and equal work at other times is another", async () => {
  const timed = (id: string, replies: number, day: number): string => {
    const log = JSON.parse(session(id, replies));
    for (const step of log.steps) step.timestamp = `2026-01-0${day}T10:00:0${step.step_id}.000Z`;
    return JSON.stringify(log);
  };
  const { add } = importer({
    "first.json": timed(ONE, 1, 1),
    "resumed.json": timed(TWO, 3, 1),
    "tuesday.json": timed("session-1", 1, 2),
    "wednesday.json": timed("session-1", 1, 3),
  });
  expect(await add("x", "first.json", "resumed.json")).toMatchObject({ trials: 1, usd: 3 });
  expect(await add("x", "first.json", "tuesday.json", "wednesday.json")).toMatchObject({ trials: 3, usd: 5 });
});

test("a stream and its session file are one session, and neither alone replaces the two together", async () => {
  const message = { id: "m1", role: "assistant", model: "m", content: [{ type: "text", text: REPORT }] };
  const lines = (...records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const { add } = importer({
    "stream.jsonl": lines(
      { type: "system", subtype: "init", session_id: ONE },
      { type: "assistant", session_id: ONE, message },
      { type: "result", subtype: "success", session_id: ONE, result: REPORT, total_cost_usd: 2, usage: {} },
    ),
    "session.jsonl": lines(
      { type: "user", sessionId: ONE, uuid: "u1", parentUuid: null, message: { role: "user", content: "Review it." } },
      { type: "assistant", sessionId: ONE, uuid: "u2", parentUuid: "u1", message },
    ),
  });
  expect(await add("x", "session.jsonl")).toMatchObject({ trials: 1, usd: null });
  expect(await add("x", "stream.jsonl", "session.jsonl")).toMatchObject({ trials: 1, usd: 2 });
  for (const file of ["session.jsonl", "stream.jsonl"])
    expect(await add("x", file)).toMatchObject({ trials: 1, usd: 2, stderr: saying("already stored") });
});

test("Codex's stream is the stored session, though with the rollout it has other steps", async () => {
  const lines = (...records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const timestamp = "2026-01-01T10:00:00.000Z";
  const content = [{ type: "output_text", text: REPORT }];
  const { add } = importer({
    "stream.jsonl": lines(
      { type: "thread.started", thread_id: ONE },
      { type: "item.completed", item: { id: "i1", type: "agent_message", text: REPORT } },
      { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 1 } },
    ),
    "rollout.jsonl": lines(
      { timestamp, type: "session_meta", payload: { id: ONE, timestamp, cwd: "/w", cli_version: "1" } },
      { timestamp, type: "response_item", payload: { type: "message", role: "assistant", content } },
    ),
  });
  await add("x", "stream.jsonl");
  expect(await add("x", "stream.jsonl", "rollout.jsonl")).toMatchObject({ trials: 1, stderr: saying("replaces") });
  expect(await add("x", "stream.jsonl")).toMatchObject({ trials: 1, stderr: saying("already stored") });
});

test("a compressed file that cannot be read is refused, and is not the agent's invalid report", async () => {
  const { cli, write } = importer({});
  write({ "a.json.gz": gzipSync(session(ONE, 1)) });
  expect(await cli(["import", "tasks/shop.json", "a.json.gz", "--agent", "x"])).toMatchObject({
    exitCode: 2,
    stderr: saying("a.json.gz: is not text. If it is compressed, unpack it first."),
  });
});

test("importing again mends a copy that had replaced another, and two swapped folders", async () => {
  const { add, write, dir } = importer({
    "short.json": session("session-1", 1),
    "long.json": session("session-1", 2),
    "b.json": session(TWO, 1),
  });
  await add("x", "short.json", "long.json", "b.json");
  write({ "out/attempts/shop/x/1/imported/long.json": "" });
  expect(await add("x", "long.json")).toMatchObject({ trials: 2, errors: 0, usd: 3 });
  for (const [from, to] of ["10", "21", "02"])
    renameSync(join(dir, `out/attempts/shop/x/${from}`), join(dir, `out/attempts/shop/x/${to}`));
  expect(await add("x", "long.json", "b.json")).toMatchObject({ trials: 2, errors: 0, usd: 3 });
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

test.each(["a.json", "copy/a.json"])("%s replaces an import of release 0.1.0 whose log is missing", async (file) => {
  const text = session(ONE, 1);
  const { add, write, json, dir } = importer({ "a.json": text, "copy/a.json": text, "other/a.json": session(TWO, 2) });
  await add("x", "a.json");
  const path = "out/attempts/shop/x/1/attempt.json";
  const id = createHash("sha256")
    .update(`a.json ${statSync(join(dir, "a.json")).mtimeMs}\n${text}`)
    .digest("hex");
  write({
    [path]: JSON.stringify({ ...json(path), id: undefined, hashes: undefined, source: { name: "a.json", id } }),
  });
  rmSync(join(dir, "out/attempts/shop/x/1/imported/a.json"));
  expect(await add("x", "other/a.json")).toMatchObject({ trials: 2, errors: 1, usd: 3 });
  expect(await add("x", file)).toMatchObject({ trials: 2, errors: 0, usd: 3 });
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
