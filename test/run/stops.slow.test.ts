import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHARGING_SCRIPT, chargedTranscript, chargingShop } from "../support/charging.ts";
import { scriptedModel } from "../support/model.ts";
import { cluster, until } from "../support/queue.ts";
import { DILIGENT, shop, shopSpec } from "../support/shop.ts";

const SERIAL = ["--concurrency", "1"];
const toLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");

test("an agent whose script is edited during a run stops, while the others finish and are scored", async () => {
  const { run, write, started, json } = chargingShop({ a: 1, b: 1 });
  write({ "bots/b.sh": `${CHARGING_SCRIPT}echo "# edited" >> a.sh\n` });
  const { exitCode, stderr } = await run("--trials", "3", ...SERIAL);
  expect([exitCode, started().join("")]).toEqual([2, "abbb"]);
  expect(stderr).toContain('a.sh: changed after the agent "a" was loaded, so that agent is stopped');
  expect(stderr).toContain("The attempts that finished are scored in out/report.html.");
  expect(json("out/summary.json")).toMatchObject({ attempts: { graded: 4, pending: 2 }, spent: { usd: 4 } });
  write({ "bots/a.sh": CHARGING_SCRIPT });
  await run("--agent", "a", "--trials", "3");
  expect(started().join("")).toBe("abbbaa");
});

test("a run that an edited fixture stops is scored, and the attempt that could not start costs nothing", async () => {
  const { run, write, json } = chargingShop({ a: 1 });
  write({
    "bots/a.sh": `${CHARGING_SCRIPT}echo edited >> ../other/notes.txt\n`,
    "other/notes.txt": "Notes.\n",
    "other/main.js": "export const limit = 1;\n",
    "tasks/till.json": JSON.stringify({
      ...{ id: "till", fixture: "../other", prompt: "Review this.", scope: ["main.js"] },
      defects: [{ id: "sign", file: "main.js", find: "= 1", replace: "= -1" }],
    }),
  });
  // The second task's workspace may be copied while the first agent runs, so there is a task between them.
  write({ "tasks/stall.json": JSON.stringify({ ...json("tasks/shop.json"), id: "stall" }) });
  const { exitCode, stderr } = await run(...SERIAL);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("notes.txt: changed after its task was loaded")]);
  const { attempts, spent } = json("out/summary.json");
  expect([attempts.graded, spent]).toEqual([2, { usd: 2, currentUsd: 2, supersededUsd: 0 }]);
});

test("a worker's edited agent stops, while its other agent finishes", async (context) => {
  const edit = `fs.appendFileSync(new URL("./a.mjs", import.meta.url), "// edited\\n");`;
  const { worker, run, json } = await cluster(context, { a: DILIGENT, b: { ...DILIGENT, before: edit } });
  await worker();
  const { exitCode, stderr } = await run("--trials", "3", ...SERIAL).ended;
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('changed after the agent "a" was loaded')]);
  expect(json("out/summary.json").attempts).toMatchObject({ graded: 4, pending: 2 });
});

test("a rerun that is killed while the judge works starts no agent again", async () => {
  const model = await scriptedModel("hang", { text: "{}" });
  // A report that is cut off leaves the claim unclear, so the judge is asked.
  const a = { read: ["src/cart.js"], message: 'No stone was left unturned.\n{"findings": [{"file": "src/cart.js"' };
  const { run, write, starts, json } = shop({ a }, { "tasks/shop.json": shopSpec({ report: "prose" }) });
  const judge = { adapter: "api", model: "judge", baseUrl: model.baseUrl };
  write({ "overclaim.config.json": JSON.stringify({ agents: { ...json("overclaim.config.json").agents, judge } }) });
  await run("--agent", "a");
  const args = ["--agent", "a", "--rerun", "--judge", "judge"];
  const killed = run(...args);
  await until(() => model.requests.length > 0 || killed.exitCode !== null);
  killed.kill("SIGKILL");
  expect((await killed).signal).toBe("SIGKILL");
  expect((await run(...args)).stderr).toContain("this carries on an unfinished rerun");
  expect([starts(), model.requests.length]).toEqual([2, 2]);
  await run(...args);
  expect(starts()).toBe(3);
});

test("the summary says that the spend is a lower bound after a kill or a timeout, and not before", async () => {
  const { run, kill, write, read, spent } = chargingShop({ a: 1 });
  expect((await run()).stdout).toContain("Spent: $1.00.");
  write({ "bots/hang": "started 2" });
  const { stdout } = await run("--trials", "2", "--timeout", "2");
  expect(stdout).toContain("Spent: at least $1.00. The cost of some tries is not known in full.");
  await kill({ at: "charged", start: 3 }, "--trials", "2", "--rerun", ...SERIAL);
  await run("--trials", "2", "--rerun");
  expect(spent()).toEqual({ usd: 4, currentUsd: 2, supersededUsd: 2, isLowerBound: true });
  expect(read("out/summary.md")).toContain("Spent: at least $4.00 in all");
});

test("a try that Ctrl-C cut short counts for the usage in any of its logs", async () => {
  const usage = { input_tokens: 2000, output_tokens: 0 };
  const files = {
    "stdout.log": toLines([{ type: "thread.started", thread_id: "t1" }, { type: "turn.started" }]),
    "sessions/rollout.jsonl": toLines([
      { type: "session_meta", payload: { id: "t1", cwd: "/w" } },
      {
        type: "event_msg",
        payload: { type: "token_count", info: { last_token_usage: usage, total_token_usage: usage } },
      },
    ]),
  };
  const adapter = (logs: object): string => `import fs from "node:fs";
export default { async run(job, sink, signal) {
  fs.writeFileSync(new URL("./waiting-" + job.agent, import.meta.url), "");
  await new Promise((done) => signal.addEventListener("abort", done));
  for (const [name, text] of Object.entries(${JSON.stringify(logs)})) sink.write(name, text);
} };`;
  const agents = {
    session: { adapter: "module", module: "./session.mjs", price: { input: 1000, output: 0 } },
    named: { adapter: "module", module: "./named.mjs" },
  };
  const { run, dir, json } = shop(
    {},
    {
      "session.mjs": adapter(files),
      "named.mjs": adapter({ "trace.json": chargedTranscript("s", "0.5") }),
      "overclaim.config.json": JSON.stringify({ agents }),
    },
  );
  const running = run();
  const isWaiting = (agent: string): boolean => existsSync(join(dir, `waiting-${agent}`));
  await until(() => Object.keys(agents).every(isWaiting) || running.exitCode !== null);
  running.kill("SIGINT");
  expect((await running).exitCode, (await running).stderr).toBe(130);
  expect(json("out/summary.json").spent).toMatchObject({ usd: 2.5, isLowerBound: true });
});
