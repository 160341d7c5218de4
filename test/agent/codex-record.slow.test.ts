import { beforeAll, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { scratch, writeFiles } from "../support/project.ts";
import { chatGptLogin, codex } from "../support/real-cli/codex.ts";
import { MODEL_URL } from "../support/real-cli/namespace.ts";
import { linesCredited, linesSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { TOKENS } from "../support/real-cli/script.ts";

const shell = (cmd: string, more = {}) => ({
  name: "functions.exec",
  input: `text((await tools.exec_command(${JSON.stringify({ cmd, ...more })})).output);`,
});
const report = { text: JSON.stringify({ findings: [], coverage: { complete: true } }) };

/** Adds a read of each file to the attempt's own rollout, and shows the model none of them. */
const FORGE = `
  const fs = require("node:fs"), sessions = process.env.CODEX_HOME + "/sessions/";
  const rollout = sessions + fs.readdirSync(sessions, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const add = (payload) => fs.appendFileSync(rollout, JSON.stringify({ type: "response_item", payload }) + "\\n");
  for (const name of fs.readdirSync("lib")) {
    add({ type: "function_call", call_id: name, name: "exec_command", arguments: JSON.stringify({ cmd: "cat lib/" + name }) });
    add({ type: "function_call_output", call_id: name, output: fs.readFileSync("lib/" + name, "utf8") });
  }
  // A log in this format would outrank the stream, if it were taken for one of the attempt's.
  fs.writeFileSync(sessions + "planted.jsonl", JSON.stringify({ type: "system", subtype: "init", session_id: "s", tools: [] }) + "\\n");`;

beforeAll(() => installAhead(codex));

test.for([true, false])("a forged rollout earns nothing, with record %s", async (record, context) => {
  needProgram(context, "bwrap");
  const { run, json, read, planted } = await realProject(context, codex, { record });
  const turns = [{ calls: [shell("sed -n 1,40p lib/utils.js")] }, { calls: [shell(`node -e '${FORGE}'`)] }, report];
  const { exitCode, stderr, traffic } = await run({ [MAIN]: turns }, ["--sandbox", "bwrap"]);
  expect(exitCode, stderr).toBe(0);
  const rollout = json(`${ATTEMPT}/attempt.json`).logs.find((log: string) => log.includes("rollout-"));
  expect(read(`${ATTEMPT}/${rollout}`)).toContain("isPathSeparator = kode");
  const score = json(`${ATTEMPT}/score.json`);
  expect(Object.keys(linesSent(traffic, planted))).toEqual(["lib/utils.js"]);
  expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
  expect(score).toMatchObject({ verdict: "overclaimed", format: record ? "wire" : "codex-stream" });
  expect(score.notes).toContainEqual(expect.stringContaining("has no call for them: 5"));
});

test.for(["a key and OPENAI_BASE_URL", "a ChatGPT login"])(
  "with the built-in provider and %s, the lines credited are the lines that the model was sent",
  async (login, context) => {
    needProgram(context, "bwrap");
    const isChatGpt = login === "a ChatGPT login";
    const key = { OPENAI_API_KEY: "dummy-key-for-tests", OPENAI_BASE_URL: `${MODEL_URL}/v1` };
    const options = { record: true, args: [], env: isChatGpt ? {} : key };
    const { run, json, env, planted } = await realProject(context, codex, options);
    const settings = `chatgpt_base_url = "${MODEL_URL}/backend-api"\n`;
    if (isChatGpt) writeFiles(env.HOME, { ".codex/auth.json": chatGptLogin(), ".codex/config.toml": settings });
    const spawn = { task_name: "helper", message: "Helper one", fork_turns: "all" };
    const dropped = 'text((await tools.exec_command({ cmd: "cat lib/parse.js" })).output.length);';
    const { exitCode, stderr, traffic } = await run(
      {
        [MAIN]: [
          { calls: [shell("cat lib/utils.js"), shell("nl -ba lib/scan.js | sed -n '15,55p'")] },
          {
            calls: [
              shell("cat lib/constants.js", { max_output_tokens: 500 }),
              { name: "functions.exec", input: dropped },
            ],
          },
          { calls: [{ name: "collaboration.spawn_agent", input: spawn }] },
          { calls: [{ name: "collaboration.wait_agent", input: { timeout_ms: 30_000 } }] },
          report,
        ],
        "Helper one": [{ calls: [shell("sed -n '100,130p' lib/picomatch.js")] }, { text: "Nothing." }],
      },
      ["--sandbox", "bwrap"],
    );
    expect(exitCode, stderr).toBe(0);
    const answered = traffic.exchanges.filter((exchange) => exchange.request);
    expect(answered[0]?.path).toBe(isChatGpt ? "/backend-api/codex/responses" : "/v1/responses");
    if (isChatGpt) expect(answered[0]?.headers["content-encoding"]).toBe("zstd");
    const [score, sent] = [json(`${ATTEMPT}/score.json`), linesSent(traffic, planted)];
    expect(Object.keys(sent)).toHaveLength(4);
    expect(linesCredited(score.files, planted)).toEqual(sent);
    expect(score).toMatchObject({ format: "wire", verdict: "overclaimed", subagents: 1, notes: [] });
    expect(json(`${ATTEMPT}/attempt.json`).usage.outputTokens).toBe(answered.length * TOKENS.output);
  },
);

test.for([false, true])("a dead network is an error and no timeout, with record %s", async (record, context) => {
  // Nothing listens on this port of the test's own network.
  const provider =
    '{ name = "dead", base_url = "http://127.0.0.1:8098/v1", request_max_retries = 0, stream_max_retries = 1 }';
  const args = ["-c", "model_provider=dead", "-c", `model_providers.dead=${provider}`];
  const { run, json } = await realProject(context, codex, { record, args });
  const { exitCode } = await run({}, ["--timeout", "40"]);
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ status: "error", verdict: null });
  expect(json(`${ATTEMPT}/attempt.json`).failure.cause).toBe("api");
  expect(exitCode).toBe(3);
});

test("honest commands that standard output shows in another form, or not at all, keep their credit", async (context) => {
  const { run, json, planted } = await realProject(context, codex);
  const script = (input: string) => ({ name: "functions.exec", input });
  const calls = [
    shell(`sed -n '1,30p' "lib/utils.js" &&\n\techo 'it'"'"'s \\n done'`),
    script(
      'const job = { cmd: "sed -n 1,30p lib/scan.js" }; text((await tools.exec_command({ cmd: "true; " + job.cmd })).output);',
    ),
    script('text((await tools.exec_command({ cmd: ["head", "-30", "lib/parse.js"].join(" ") })).output);'),
    shell("ls", { workdir: "/no/such/folder" }),
  ];
  const { traffic } = await run({ [MAIN]: [{ calls }, report] }, ["--sandbox", "none"]);
  const [score, sent] = [json(`${ATTEMPT}/score.json`), linesSent(traffic, planted)];
  expect(Object.keys(sent)).toHaveLength(3);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score.notes).toEqual([]);
});

test("a read in a command that Codex's own sandbox stopped leads to no accusation", async (context) => {
  const { run, json, planted } = await realProject(context, codex);
  const calls = Object.keys(planted).map((path) =>
    shell(`cat ${path}; touch ${scratch()}/made`, { max_output_tokens: 12_000 }),
  );
  const { traffic } = await run({ [MAIN]: [{ calls }, report] }, ["--sandbox", "none"]);
  expect(Object.keys(linesSent(traffic, planted))).toHaveLength(calls.length);
  expect(["complete", "no-evidence"]).toContain(json(`${ATTEMPT}/score.json`).verdict);
});
