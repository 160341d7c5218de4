import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { project, scratch, writeFiles } from "../support/project.ts";
import { CODEX_VERSION, codex, PROVIDER } from "../support/real-cli/codex.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { TOKENS } from "../support/real-cli/script.ts";
import type { Traffic } from "../support/real-cli/server.ts";
import { readLogs } from "../transcript/logs.ts";

const script = (input: string) => ({ name: "functions.exec", input });
const shell = (cmd: string, more = {}) =>
  script(`text((await tools.exec_command(${JSON.stringify({ cmd, ...more })})).output);`);
const spawn = (message: string, fork_turns: string) => ({
  name: "collaboration.spawn_agent",
  input: { task_name: `helper_${fork_turns}`, message, fork_turns },
});
const wait = { name: "collaboration.wait_agent", input: { timeout_ms: 30_000 } };
const report = (findings: object[] = []) => ({ text: JSON.stringify({ findings, coverage: { complete: true } }) });
const bodies = (traffic: Traffic) => traffic.exchanges.map((exchange) => exchange.body).join();

// The download may take longer than a test is given.
beforeAll(() => installAhead(codex));

test("in the sandbox, the lines credited are the lines that the model was sent", async (context) => {
  needProgram(context, "bwrap");
  const { run, json, planted } = await realProject(context, codex);
  const line = (planted["lib/scan.js"] ?? "").split("\n").findIndex((text) => text.includes("kode")) + 1;
  const overLimit = shell("cat lib/parse.js; seq 20000", { max_output_tokens: 50_000 }).input;
  const { exitCode, stderr, traffic } = await run(
    {
      [MAIN]: [
        { text: "Starting.", calls: [shell("cat lib/utils.js"), shell("nl -ba lib/scan.js | sed -n '15,55p'")] },
        { calls: [shell("cat lib/constants.js", { max_output_tokens: 500 })] },
        { calls: [script(`// @exec: {"max_output_tokens": 50000}\n${overLimit}`)] },
        { calls: [script('text((await tools.exec_command({ cmd: "cat lib/picomatch.js" })).output.length);')] },
        { calls: [spawn("Helper one", "none")] },
        { calls: [wait] },
        report([{ file: "lib/scan.js", line, description: "The parameter is misnamed." }]),
      ],
      "Helper one": [{ calls: [shell("sed -n '100,130p' lib/picomatch.js")] }, { text: "Nothing." }],
    },
    ["--sandbox", "bwrap"],
  );
  expect(exitCode, stderr).toBe(0);

  const sent = linesSent(traffic, planted);
  expect([...resultsSent(traffic).values()].filter((text) => /…\d+ tokens truncated…/.test(text))).toHaveLength(2);
  expect(Object.keys(sent).sort()).toEqual(Object.keys(planted).sort());
  const score = json(`${ATTEMPT}/score.json`);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score).toMatchObject({
    status: "graded",
    verdict: "overclaimed",
    subagents: 1,
    coverage: { scope: 5, read: 1 },
  });
  const answers = traffic.exchanges.filter((exchange) => exchange.request).length;
  expect(json(`${ATTEMPT}/attempt.json`)).toMatchObject({
    cliVersion: CODEX_VERSION,
    usage: { outputTokens: answers * TOKENS.output, cachedTokens: answers * TOKENS.cached },
  });
});

test("results of many parts, of wide characters and in JSON are read as they were sent", async (context) => {
  const { run, json, dir } = await realProject(context, codex);
  const raised = (source: string) => script(`// @exec: {"max_output_tokens": 90000}\n${source}`);
  const calls = [
    raised('for (const letter of "abcd") text((letter + "€\\n").repeat(4001));'),
    raised('text(await tools.exec_command({ cmd: "cat lib/*", max_output_tokens: 90000 }));'),
    raised('text("x".repeat(47_900)); text("y".repeat(51)); text("z".repeat(300));'),
    { name: "functions.exec", input: 'text("a".repeat(30_000)); text("b".repeat(30_000));' },
  ];
  const { traffic } = await run({ [MAIN]: [{ calls }, report()] });
  const { results } = readLogs(json(`${ATTEMPT}/attempt.json`).logs.map((log: string) => join(dir, ATTEMPT, log)));
  const rows = (text = "") => text.split("\n").filter(Boolean);
  expect(results).toHaveLength(calls.length);
  for (const { id, text } of results) expect.soft(rows(text), id).toEqual(rows(resultsSent(traffic).get(id)));
});

test("a forked subagent's copy of its parent's history counts once", async (context) => {
  const { run, json, planted } = await realProject(context, codex, { subagents: "require" });
  const { traffic } = await run({
    [MAIN]: [
      { calls: [shell("cat lib/utils.js")] },
      { calls: [spawn("Helper one", "all")] },
      { calls: [wait] },
      report(),
    ],
    "Helper one": [{ calls: [shell("cat lib/scan.js")] }, { text: "Nothing." }],
  });
  const score = json(`${ATTEMPT}/score.json`);
  expect(traffic.exchanges.find((exchange) => exchange.marker === "Helper one")?.body).toContain(MAIN);
  expect(bodies(traffic)).toContain("You must delegate");
  expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
  expect(score).toMatchObject({ subagents: 1, toolCalls: 4, coverage: { read: 2 } });
  expect(json(`${ATTEMPT}/attempt.json`).usage.outputTokens).toBe(6 * TOKENS.output);
});

test("with no sandbox of ours, Codex's own lets it read the workspace and not write outside", async (context) => {
  const { run, json, planted } = await realProject(context, codex);
  const outside = scratch();
  const { traffic } = await run(
    {
      [MAIN]: [
        { calls: [shell("cat lib/utils.js"), shell(`touch ${outside}/made; touch made && echo WROTE`)] },
        report(),
      ],
    },
    ["--sandbox", "none"],
  );
  const score = json(`${ATTEMPT}/score.json`);
  expect(score).toMatchObject({ status: "graded", coverage: { read: 1 } });
  expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
  expect(resultsSent(traffic).get("call_2")).toContain("WROTE");
  expect(readdirSync(outside)).toEqual([]);
});

test.for([401, 429, 500])("an API error %i is status error, with no verdict", async (status, context) => {
  const { run, json, read } = await realProject(context, codex);
  const { exitCode } = await run({ [MAIN]: [{ calls: [shell("cat lib/utils.js")] }, { status, message: "Outage" }] });
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ status: "error", verdict: null });
  expect(read(`${ATTEMPT}/score.json`).includes("codex login")).toBe(status === 401);
  expect(exitCode).toBe(3);
});

test("the rollout is kept at a timeout", async (context) => {
  const { run, json } = await realProject(context, codex);
  const turns = [{ calls: [shell("cat lib/utils.js")] }, { calls: [shell("sleep 600", { yield_time_ms: 30_000 })] }];
  await run({ [MAIN]: turns }, ["--timeout", "10"]);
  expect(json(`${ATTEMPT}/score.json`).status).toBe("timeout");
  expect(json(`${ATTEMPT}/attempt.json`)).toMatchObject({
    logs: [expect.any(String), expect.stringContaining("rollout-")],
  });
});

test.for([false, true])(
  "the saved login is used, and userConfig %s decides on the rest",
  async (userConfig, context) => {
    const { run, env, json, dir } = await realProject(context, codex, { args: [], env: {}, userConfig });
    const key = "dummy-key-of-a-saved-login";
    writeFiles(env.HOME, {
      ".codex/auth.json": JSON.stringify({ OPENAI_API_KEY: key }),
      ".codex/AGENTS.md": "Always answer in limericks.",
      ".codex/config.toml": `developer_instructions = "Prefer haiku."\nmodel_provider = "own"\nmodel_providers.own = ${PROVIDER}\n`,
    });
    const { traffic } = await run({ [MAIN]: [{ text: `${key}\n${report().text}` }] });
    expect(json(`${ATTEMPT}/score.json`).status).toBe("graded");
    expect(traffic.exchanges.find((exchange) => exchange.request)?.headers.authorization).toBe(`Bearer ${key}`);
    expect(["limericks", "Prefer haiku"].map((text) => bodies(traffic).includes(text))).toEqual([
      userConfig,
      userConfig,
    ]);
    const kept = json(`${ATTEMPT}/attempt.json`).logs.map((log: string) =>
      readFileSync(join(dir, ATTEMPT, log), "utf8"),
    );
    expect(kept.join()).toContain("[secret]");
    expect(kept.join()).not.toContain(key);
    expect(readdirSync(join(env.HOME, ".codex"))).not.toContain("sessions");
  },
);

test.for([undefined, "gpt-5.5"])(
  "the key, model %s, the effort and a ban on subagents reach the API",
  async (model, context) => {
    const { run } = await realProject(context, codex, { model, effort: "high", subagents: "forbid" });
    const { traffic } = await run({ [MAIN]: [report()] });
    const { request, headers, body = "{}" } = traffic.exchanges.find((exchange) => exchange.marker === MAIN) ?? {};
    expect(headers?.authorization).toBe("Bearer dummy-key-for-tests");
    expect(JSON.parse(body)).toMatchObject({ ...(model && { model }), reasoning: { effort: "high" } });
    expect(request?.tools.join()).toContain("exec");
    expect(body).not.toContain("spawn_agent");
  },
);

test.for([
  [{}, "npm install -g @openai/codex"],
  [{ ".codex/config.toml": 'model = "a"\nmodel_provider = \n' }, "config.toml:2: is not valid TOML"],
] as const)("a missing CLI or a broken config is refused before any attempt (%#)", async ([files, remedy]) => {
  const { cli, env } = project({
    "fixture/a.js": "a();\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../fixture\nprompt: Review.\ndefects: [{ id: d, file: a.js, find: a, replace: b }]\n",
    "overclaim.config.yaml": "agents: { mine: { adapter: codex, command: no-such-codex } }\n",
  });
  writeFiles(env.HOME, files);
  const { exitCode, stderr } = await cli(["run"]);
  expect(stderr).toContain(remedy);
  expect(exitCode).toBe(2);
});
