import { createServer } from "node:http";
import { beforeAll, expect, type TestContext, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { bin } from "../support/project.ts";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { MODEL_URL, needNamespace, runOffline } from "../support/real-cli/namespace.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { shop } from "../support/shop.ts";

/** Starts two more servers inside the test's network namespace, and runs a command while they listen. */
const WITH_SERVERS = `import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
for (const [host, text] of [["127.0.0.2", "second"], ["127.0.0.3", "third"]])
  await once(createServer((_, response) => response.end(text)).listen(8100, host), "listening");
const [code] = await once(spawn(process.execPath, process.argv.slice(2), { stdio: "inherit" }), "exit");
process.exit(code);`;

const FETCH = `get() { curl -fsm 20 "$@" || printf refused; echo; }
{ get ${MODEL_URL}/; get http://127.0.0.2:8100/; get http://127.0.0.3:8100/; get --noproxy '*' http://127.0.0.3:8100/
[ -z "$BASE_URL" ] || get "$BASE_URL/models"; } >&2; echo done`;

beforeAll(() => installAhead(claudeCode), 600_000);

async function fetchAll(context: TestContext, options: object, ...args: string[]) {
  needNamespace(context);
  needProgram(context, "bwrap", "socat", "rg", "curl");
  const config = { agents: { bot: { command: ["sh", "-c", FETCH], ...options } } };
  const { dir, env, read, json } = shop({}, { "overclaim.config.json": JSON.stringify(config), "s.mjs": WITH_SERVERS });
  const server = createServer((_, response) => response.end("first"));
  const { stderr } = await runOffline(server, [process.execPath, "s.mjs", bin, "run", ...args], { cwd: dir, env });
  expect(stderr).not.toContain("hosts");
  return [json("out/summary.json").sandbox, ...read("out/attempts/shop/bot/1/stderr.log").trim().split("\n")];
}

test("with no hosts, an agent under srt reaches every server", async (context) => {
  expect(await fetchAll(context, {}, "--sandbox", "srt")).toEqual(["srt", "first", "second", "third", "third"]);
});

test("auto picks srt for an agent with hosts, which reaches only those", async (context) => {
  const hosts = ["127.0.0.1:8099", "127.0.0.2"];
  expect(await fetchAll(context, { hosts })).toEqual(["srt", "first", "second", "refused", "refused"]);
});

test("with an empty list, an agent reaches its recording proxy and nothing else", async (context) => {
  const options = { hosts: [], record: { BASE_URL: `${MODEL_URL}/v1` } };
  expect(await fetchAll(context, options)).toEqual(["srt", "refused", "refused", "refused", "refused", "first"]);
});

test("Claude Code works under srt with only its model's host", async (context) => {
  needProgram(context, "bwrap", "socat", "rg");
  const { run, json } = await realProject(context, claudeCode, { hosts: [new URL(MODEL_URL).host] });
  const calls = [{ name: "Bash", input: { command: "git status --short; echo $SANDBOX_RUNTIME; ls lib/scan.js" } }];
  const { traffic } = await run({ [MAIN]: [{ calls }, { text: '{"findings": []}' }] });
  expect(traffic.exchanges.at(-1)?.body).toContain('"1\\nlib/scan.js"');
  expect([json("out/summary.json").sandbox, json(`${ATTEMPT}/score.json`).status]).toEqual(["srt", "graded"]);
});
