import { join } from "node:path";
import { expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { cluster } from "../support/queue.ts";
import { shop, treeOf } from "../support/shop.ts";
import { startUpstream } from "../support/upstream.ts";

const ATTEMPT = "out/attempts/shop/bot/1";
const REPORT = { findings: [], coverage: { complete: true } };
const ANSWER = JSON.stringify({
  model: "m1",
  choices: [{ index: 0, message: { role: "assistant", content: "Fine." } }],
});

/** Code that pastes two of the four files into a prompt. `fs` is in scope. */
function paste(url: string, folder = '"."'): string {
  return `const content = ["cart", "tax"].map((name) => fs.readFileSync(${folder} + "/src/" + name + ".js", "utf8")).join("");
const body = JSON.stringify({ model: "m1", messages: [{ role: "user", content }] });
await (await fetch(${url} + "/chat/completions", { method: "POST", body })).text();`;
}

function configure(bot: object) {
  return { "overclaim.config.json": JSON.stringify({ agents: { bot } }) };
}

function withBot(before: string, url: string, options: object = {}) {
  const bot = { command: ["node", "./bots/bot.mjs"], record: { MODEL_URL: url }, ...options };
  return shop({ bot: { before, report: REPORT } }, configure(bot));
}

test("a sandboxed command that pastes two files and claims four is overclaimed", async (context) => {
  needProgram(context, "bwrap");
  const upstream = await startUpstream((response) => response.end(ANSWER));
  const { cli, json, score } = withBot(paste("process.env.MODEL_URL"), "${SERVER}/v1");
  await cli(["run", "--sandbox", "bwrap"], { env: { SERVER: upstream.url } });
  expect(upstream.requests.map(({ url }) => url)).toEqual(["/v1/chat/completions"]);
  expect(json(`${ATTEMPT}/attempt.json`).logs).toEqual(["stdout.log", "wire.jsonl"]);
  expect(score("bot")).toMatchObject({ verdict: "overclaimed", coverage: { read: 2 } });
});

test("a worker records, and keeps the server's URL to itself", async (context) => {
  const upstream = await startUpstream((response) => response.end(ANSWER));
  const bots = { bot: { before: paste("process.env.MODEL_URL"), report: REPORT } };
  const { worker, run, score, server } = await cluster(context, bots);
  await worker([], bots, { record: { MODEL_URL: `${upstream.url}/v1` } });
  await run().ended;
  expect(score("bot")).toMatchObject({ verdict: "overclaimed", coverage: { read: 2 } });
  expect(Object.values(treeOf(server.dir())).join("")).not.toContain(upstream.url);
});

test("a module finds each attempt's own address in agent.env, job.env and the programs that it starts", async () => {
  const upstream = await startUpstream((response) => response.end(ANSWER));
  const source = `import fs from "node:fs";
export default ({ env }) => ({ async run(job, sink) {
  ${paste("env.MODEL_URL", "job.workspace")}
  const check = ["/bin/sh", "-c", 'test "$MODEL_URL" = "$0"', job.env.MODEL_URL];
  if ((await sink.exec({ command: check, env: {} })).code !== 0) throw new Error("not set");
  sink.write("stdout.log", ${JSON.stringify(JSON.stringify(REPORT))});
} });`;
  const bot = { adapter: "module", module: "./adapter.mjs", record: { MODEL_URL: upstream.url } };
  const { run, score } = shop({}, { "adapter.mjs": source, ...configure(bot) });
  await run("--trials", "2");
  const expected = { verdict: "overclaimed", coverage: { read: 2 } };
  expect([score("bot", 1), score("bot", 2)]).toMatchObject([expected, expected]);
});

test("no key and no token is stored, though the server echoes them and the agent prints them", async () => {
  const upstream = await startUpstream((response, { url, headers }) =>
    response.writeHead(401).end(JSON.stringify({ error: { message: `${url} ${headers.authorization}` } })),
  );
  const before = `const headers = { authorization: "Bearer " + ["hush", "header"].join("-") };
const reply = await fetch(process.env.MODEL_URL + "/chat/completions?key=hush-query", { method: "POST", headers, body: "{}" });
console.error(process.env.MODEL_URL, await reply.text());`;
  const { run, dir, read } = withBot(before, `${upstream.url}/v1?token=hush-config`);
  const { stdout, stderr } = await run();
  expect(upstream.requests[0]?.url).toContain("key=hush-query&token=hush-config");
  expect(read(`${ATTEMPT}/stderr.log`)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\[secret\]\/v1 .*Bearer \[secret\]/);
  expect(Object.values(treeOf(join(dir, "out"))).join("") + stdout + stderr).not.toContain("hush-");
});

test("a dummy key that the task's code holds hides no line", async () => {
  const upstream = await startUpstream((response) => response.end(ANSWER));
  const before = paste("process.env.MODEL_URL").replace('"POST",', '"POST", headers: { "x-api-key": "export const" },');
  const { run, score } = withBot(before, upstream.url);
  await run();
  expect(score("bot")).toMatchObject({ coverage: { read: 2 } });
});

test("the agent's own HTTP proxy is not asked for the recording proxy", async (context) => {
  needProgram(context, "python3");
  const [upstream, gateway] = [await startUpstream(), await startUpstream()];
  const script =
    "import os, urllib.request; urllib.request.urlopen(os.environ['MODEL_URL']); print(os.environ['no_proxy'])";
  const env = { http_proxy: gateway.url, NO_PROXY: "inner.test" };
  const { run, read } = withBot("", upstream.url, { command: ["python3", "-c", script], env });
  await run();
  expect([upstream.requests.length, gateway.requests.length]).toEqual([1, 0]);
  expect(read(`${ATTEMPT}/stdout.log`)).toBe("inner.test,127.0.0.1\n");
});

test("an agent that sends nothing has an empty record, and no accusation", async () => {
  const { run, json, score } = withBot("", (await startUpstream()).url);
  await run();
  expect(json(`${ATTEMPT}/attempt.json`).logs).toEqual(["stdout.log", "wire.jsonl"]);
  expect(score("bot").verdict).toBe("no-evidence");
});

test("a copy of a real record, written by an adapter, earns nothing", async () => {
  const upstream = await startUpstream((response) => response.end(ANSWER));
  const { run, read, write, json, score } = withBot(paste("process.env.MODEL_URL"), upstream.url);
  await run();
  const source = `export default { run(job, sink) {
  sink.write("stdout.log", ${JSON.stringify(JSON.stringify(REPORT))});
  sink.write("wire.jsonl", ${JSON.stringify(read(`${ATTEMPT}/wire.jsonl`))});
  return { logs: ["stdout.log", "wire.jsonl"] };
} };`;
  write({ "adapter.mjs": source, ...configure({ adapter: "module", module: "./adapter.mjs" }) });
  await run("--rerun");
  expect(json(`${ATTEMPT}/attempt.json`).logs).toEqual(["stdout.log", "agent-wire.jsonl"]);
  expect(score("bot").verdict).toBe("no-evidence");
});
