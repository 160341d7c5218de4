import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { writeFiles } from "../support/project.ts";
import { MODEL_URL } from "../support/real-cli/namespace.ts";
import { OPENCODE_2_VERSION, opencode2 } from "../support/real-cli/opencode.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realAgent, realProject } from "../support/real-cli/rig.ts";
import { TOKENS } from "../support/real-cli/script.ts";

const read = (path: string, range = {}) => ({ name: "read", input: { path, ...range } });
const shell = (command: string) => ({ name: "shell", input: { command } });
const report = { text: JSON.stringify({ findings: [], coverage: { complete: true } }) };

// The download may take longer than a test is given.
beforeAll(() => installAhead(opencode2));

test("in the sandbox, the lines credited are the lines that the model was sent", async (context) => {
  needProgram(context, "bwrap");
  const { run, json, planted } = await realProject(context, opencode2, { subagents: "require" });
  const grep = { name: "grep", input: { pattern: "throw new", path: "lib" } };
  const subagent = { name: "subagent", input: { agent: "general", description: "Help", prompt: "Helper" } };
  const { exitCode, stderr, traffic } = await run(
    {
      [MAIN]: [
        { text: "Starting.", calls: [read("lib/utils.js"), read("lib/scan.js", { offset: 15, limit: 40 })] },
        { calls: [shell("cat lib/parse.js; seq 100000 101500"), grep, read("lib/no.js")] },
        { calls: [subagent] },
        report,
      ],
      Helper: [{ calls: [shell("cat lib/constants.js")] }, { text: "Nothing." }],
    },
    ["--sandbox", "bwrap"],
  );
  expect(exitCode, stderr).toBe(0);

  const sent = linesSent(traffic, planted);
  expect(Object.keys(sent).sort()).toEqual(Object.keys(planted).sort());
  expect(sent["lib/parse.js"]).not.toContain(1);
  const score = json(`${ATTEMPT}/score.json`);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score).toMatchObject({ status: "graded", verdict: "overclaimed", subagents: 1, toolCalls: 7 });
  expect(traffic.exchanges[0]?.body).toContain("using the subagent tool");
  const { cliVersion, usage } = json(`${ATTEMPT}/attempt.json`);
  expect(cliVersion).toBe(OPENCODE_2_VERSION);
  expect(usage.outputTokens).toBe(traffic.exchanges.length * TOKENS.output);
});

test("with no sandbox, the saved login and the options are used, and a path outside is refused", async (context) => {
  const { command, env: given } = await realAgent(context, opencode2);
  const { ANTHROPIC_API_KEY: _, OPENCODE_CONFIG_CONTENT: __, ...env } = given;
  const options = { env, model: "anthropic/claude-opus-4-6", effort: "low", subagents: "forbid" };
  const made = await realProject(context, opencode2, options);
  const key = "dummy-login-of-this-test";
  const login = { id: "cred_1", integrationID: "anthropic", label: "Mine", active: true, value: { type: "key", key } };
  const program = [
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  ];
  await execa("unshare", [...program, "sh", ...command, "auth", "import", "--standalone"], {
    env: { ...made.env, ...env },
    extendEnv: false,
    cwd: made.env.HOME,
    input: JSON.stringify([login]),
  });
  const providers = { anthropic: { settings: { baseURL: `${MODEL_URL}/v1` } } };
  writeFiles(made.env.HOME, {
    ".config/opencode/AGENTS.md": "PERSONAL-RULE",
    ".config/opencode/opencode.json": JSON.stringify({ providers }),
  });
  made.write({ "notes.txt": "Outside the workspace" });
  const turns = [{ calls: [read(`${made.dir}/notes.txt`)] }, { calls: [shell(`echo ${key}`)] }, report];
  const { exitCode, stderr, traffic } = await made.run({ [MAIN]: turns }, ["--sandbox", "none"]);
  expect(exitCode, stderr).toBe(0);
  const { request, headers, body = "{}" } = traffic.exchanges[0] ?? {};
  expect(headers?.["x-api-key"]).toBe(key);
  expect(JSON.parse(body)).toMatchObject({ model: "claude-opus-4-6", output_config: { effort: "low" } });
  expect(body).not.toContain("PERSONAL-RULE");
  expect(request?.tools).toContain("read");
  expect(request?.tools).not.toContain("subagent");
  expect(resultsSent(traffic).get("call_1")).toMatch(/permission/i);
  expect(made.read(`${ATTEMPT}/stdout.log`)).not.toContain(key);
  expect(made.json(`${ATTEMPT}/score.json`).status).toBe("graded");
});

test("a refused login is status error, with the remedy", async (context) => {
  const { run, json, read: saved } = await realProject(context, opencode2);
  await run({ [MAIN]: [{ calls: [read("lib/utils.js")] }, { status: 401, message: "Scripted refusal" }] });
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ status: "error", verdict: null });
  expect(saved(`${ATTEMPT}/score.json`)).toMatch(/Scripted refusal.*opencode auth login/);
});
