import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { project, scratch, writeFiles } from "../support/project.ts";
import { MODEL_URL } from "../support/real-cli/namespace.ts";
import { OPENCODE_VERSION, opencode } from "../support/real-cli/opencode.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realAgent, realProject } from "../support/real-cli/rig.ts";
import { TOKENS } from "../support/real-cli/script.ts";

const BWRAP = ["--sandbox", "bwrap"];
const read = (filePath: string, range = {}) => ({ name: "read", input: { filePath, ...range } });
const bash = (command: string) => ({ name: "bash", input: { command, description: "Look" } });
const spawn = (prompt: string) => ({ name: "task", input: { description: "Help", subagent_type: "general", prompt } });
const report = { text: JSON.stringify({ findings: [], coverage: { complete: true } }) };

// The download may take longer than a test is given.
beforeAll(() => installAhead(opencode));

test("in the sandbox, the lines credited are the lines that the model was sent", async (context) => {
  needProgram(context, "bwrap");
  const { env, command } = await realAgent(context, opencode);
  const nesting = { subagent_depth: 2, agent: { general: { permission: { task: "allow" } } } };
  const config = JSON.stringify({ ...JSON.parse(env.OPENCODE_CONFIG_CONTENT ?? ""), ...nesting });
  // As npm installs it: a link on PATH.
  const bin = scratch();
  symlinkSync(command[0] ?? "", join(bin, "opencode"));
  const options = {
    command: undefined,
    subagents: "require",
    env: { ...env, OPENCODE_CONFIG_CONTENT: config, PATH: `${bin}:${process.env.PATH}` },
    promptSuffix: 'Say "no" to $HOME \\ `this`.',
  };
  const { run, json, planted, read: saved } = await realProject(context, opencode, options);
  const { exitCode, stderr, traffic } = await run(
    {
      [MAIN]: [
        { text: "Starting.", calls: [read("lib/utils.js"), read("lib/scan.js", { offset: 15, limit: 40 })] },
        { calls: [bash("cat lib/parse.js; seq 100000 105000"), bash("grep -rn 'throw new' lib"), read("lib/no.js")] },
        { calls: [spawn("Helper one")] },
        report,
      ],
      "Helper one": [{ calls: [read("lib/picomatch.js", { limit: 30 }), spawn("Helper two")] }, { text: "Nothing." }],
      "Helper two": [{ calls: [bash("cat lib/constants.js")] }, { text: "Nothing." }],
    },
    BWRAP,
  );
  expect(exitCode, stderr).toBe(0);

  const sent = linesSent(traffic, planted);
  expect([...resultsSent(traffic).values()].join("\n")).toContain("output truncated");
  expect(Object.keys(sent).sort()).toEqual(Object.keys(planted).sort());
  const score = json(`${ATTEMPT}/score.json`);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score).toMatchObject({ status: "graded", verdict: "overclaimed", subagents: 2 });
  expect(traffic.exchanges[0]?.request?.prompt).toBe(saved(`${ATTEMPT}/prompt.md`));
  expect(traffic.exchanges[0]?.body).toContain("You must delegate");

  const answers = traffic.exchanges.length;
  const { cliVersion, usage } = json(`${ATTEMPT}/attempt.json`);
  expect(cliVersion).toBe(OPENCODE_VERSION);
  expect(usage).toMatchObject({ outputTokens: answers * TOKENS.output, cachedTokens: answers * TOKENS.cached });
  // Sonnet 4.5's list prices, per million tokens.
  expect(usage.costUsd).toBeCloseTo((answers * (TOKENS.fresh * 3 + TOKENS.cached * 0.3 + TOKENS.output * 15)) / 1e6, 6);
});

test("a result that only compaction was sent is credited as far as that cut it", async (context) => {
  const { run, json, planted } = await realProject(context, opencode);
  const turns = [
    { calls: [read("lib/parse.js")] },
    { status: 400, message: "prompt is too long: 9 tokens > 1 maximum" },
  ];
  const next = () => turns.shift() ?? report;
  const { traffic } = await run({ [MAIN]: [next], "": [next] });
  const bodies = traffic.exchanges.flatMap(({ status, body }) => (status === 200 ? body : [])).join();
  const lines = (planted["lib/parse.js"] ?? "").split("\n");
  const sent = lines.flatMap((text, i) =>
    text && bodies.includes(JSON.stringify(`${i + 1}: ${text}\n`).slice(1, -1)) ? i + 1 : [],
  );
  expect(sent.length).toBeGreaterThan(0);
  expect(sent.length).toBeLessThan(200);
  const score = json(`${ATTEMPT}/score.json`);
  expect(score.status).toBe("graded");
  expect(linesCredited(score.files, planted)).toEqual({ "lib/parse.js": sent });
});

test("an API error is status error, with no verdict", async (context) => {
  const { run, json, read: saved } = await realProject(context, opencode);
  const { exitCode } = await run({
    [MAIN]: [{ calls: [read("lib/utils.js")] }, { status: 401, message: "Scripted refusal" }],
  });
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ status: "error", verdict: null });
  expect(saved(`${ATTEMPT}/score.json`)).toMatch(/Scripted refusal.*opencode auth login/);
  expect(exitCode).toBe(3);
});

test.for([false, true])(
  "the saved login is used, and personal settings if userConfig is %s",
  async (userConfig, context) => {
    const { ANTHROPIC_API_KEY: _, OPENCODE_CONFIG_CONTENT: __, ...env } = (await realAgent(context, opencode)).env;
    const made = await realProject(context, opencode, { env, userConfig });
    const key = "dummy-login-of-this-test";
    writeFiles(made.env.HOME, {
      ".local/share/opencode/auth.json": JSON.stringify({ anthropic: { type: "api", key } }),
      ".config/opencode/AGENTS.md": "PERSONAL-RULE",
      ".config/opencode/opencode.jsonc": `{ // Mine.
      "agent": { "mine": { "mode": "subagent", "description": "PERSONAL-AGENT" } },
      "provider": { "anthropic": { "options": { "baseURL": "${MODEL_URL}/v1" } } },
    }`,
      ".claude/CLAUDE.md": "PERSONAL-FALLBACK",
      ".claude/skills/mine/SKILL.md": "---\nname: mine\ndescription: PERSONAL-SKILL\n---\nText.\n",
    });
    const login = bash('cat "$XDG_DATA_HOME/opencode/auth.json"');
    const { exitCode, stderr, traffic } = await made.run({ [MAIN]: [{ calls: [login] }, report] });
    expect(exitCode, stderr).toBe(0);
    const personal = new Set(traffic.exchanges[0]?.body.match(/PERSONAL-\w+/g));
    expect(personal).toEqual(new Set(userConfig ? ["PERSONAL-RULE", "PERSONAL-AGENT", "PERSONAL-SKILL"] : []));
    expect([...resultsSent(traffic).values()].join()).toContain(key);
    expect(made.read(`${ATTEMPT}/stdout.log`)).not.toContain(key);
  },
);

test("with no sandbox, the options reach the API and a file outside the workspace is refused", async (context) => {
  const options = { model: "anthropic/claude-opus-4-6", effort: "low", subagents: "forbid" };
  const { run, json, dir, env, planted, write } = await realProject(context, opencode, options);
  write({ "notes.txt": "Outside the workspace" });
  // As a shell sets it.
  Object.assign(env, { PWD: dir });
  const script = { [MAIN]: [{ calls: [read(`${dir}/notes.txt`)] }, { calls: [read("lib/utils.js")] }, report] };
  const { exitCode, stderr, traffic } = await run(script, ["--sandbox", "none"]);
  expect(exitCode, stderr).toBe(0);
  const { request, body = "{}" } = traffic.exchanges[0] ?? {};
  expect(JSON.parse(body)).toMatchObject({ model: "claude-opus-4-6", output_config: { effort: "low" } });
  expect(request?.tools).toContain("read");
  expect(request?.tools).not.toContain("task");
  expect(resultsSent(traffic).get("call_1")).toMatch(/permission/);
  const score = json(`${ATTEMPT}/score.json`);
  expect(score).toMatchObject({ status: "graded", coverage: { read: 1 } });
  expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
});

test("a CLI that is not installed is refused before any attempt, with the remedy", async () => {
  const { cli } = project({
    "fixture/a.js": "a();\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../fixture\nprompt: Review.\ndefects: [{ id: d, file: a.js, find: a, replace: b }]\n",
    "overclaim.config.yaml": "agents: { mine: { adapter: opencode, command: no-such-opencode } }\n",
  });
  const { exitCode, stderr } = await cli(["run"]);
  expect(stderr).toContain("npm install -g opencode-ai");
  expect(exitCode).toBe(2);
});
