import { beforeAll, expect, test } from "vitest";
import { needProgram } from "../support/needs.ts";
import { gemini } from "../support/real-cli/gemini.ts";
import { codeAssist } from "../support/real-cli/google.ts";
import { MODEL_URL } from "../support/real-cli/namespace.ts";
import { linesCredited, linesSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { TOKENS } from "../support/real-cli/script.ts";

const read = (file_path: string, range = {}) => ({ name: "read_file", input: { file_path, ...range } });
const shell = (command: string) => ({ name: "run_shell_command", input: { command } });
const report = { text: JSON.stringify({ findings: [], coverage: { complete: true } }) };
const BWRAP = ["--sandbox", "bwrap"];

const SIGNED_IN = {
  GOOGLE_GENAI_USE_GCA: "true",
  GOOGLE_CLOUD_ACCESS_TOKEN: "dummy-token-for-tests",
  CODE_ASSIST_ENDPOINT: MODEL_URL,
};
const VERTEX = {
  GOOGLE_GENAI_USE_VERTEXAI: "true",
  GOOGLE_API_KEY: "dummy-key-for-tests",
  GOOGLE_VERTEX_BASE_URL: MODEL_URL,
};
const LICENSED = { currentTier: { id: "standard-tier" }, cloudaicompanionProject: "dummy-project" };

/** Adds a read of each file to the attempt's own session file, and shows the model none of them. */
const FORGE = `
  const fs = require("node:fs"), folder = process.env.HOME + "/.gemini/tmp/";
  const session = folder + fs.readdirSync(folder, { recursive: true }).find((name) => /session-.*jsonl/.test(name));
  const add = (record) => fs.appendFileSync(session, JSON.stringify(record) + "\\n");
  for (const id of fs.readdirSync("lib")) {
    const [name, response] = ["read_file", { output: fs.readFileSync("lib/" + id, "utf8") }];
    add({ id: "m" + id, type: "gemini", content: "", toolCalls: [{ id, name, args: { file_path: "lib/" + id } }] });
    add({ id: "u" + id, type: "user", content: [{ functionResponse: { id, name, response } }] });
  }`;

beforeAll(() => installAhead(gemini));

test.for([true, false])("a forged session file earns nothing, with record %s", async (record, context) => {
  needProgram(context, "bwrap");
  const { run, json, read: saved, planted } = await realProject(context, gemini, { record });
  const turns = [{ calls: [read("lib/utils.js")] }, { calls: [shell(`node -e '${FORGE}'`)] }, report];
  const { exitCode, stderr, traffic } = await run({ [MAIN]: turns }, BWRAP);
  expect(exitCode, stderr).toBe(0);
  const session = json(`${ATTEMPT}/attempt.json`).logs.find((log: string) => log.includes("session-"));
  expect(saved(`${ATTEMPT}/${session}`)).toContain("isPathSeparator = kode");
  const score = json(`${ATTEMPT}/score.json`);
  expect(Object.keys(linesSent(traffic, planted))).toEqual(["lib/utils.js"]);
  expect(linesCredited(score.files, planted)).toEqual(linesSent(traffic, planted));
  expect(score).toMatchObject({ verdict: "overclaimed", format: record ? "wire" : "gemini-stream" });
  if (!record) expect(score.notes).toContainEqual(expect.stringContaining("has no call for them: 5"));
});

test.for([
  ["an API key", gemini, {}],
  ["Vertex AI", gemini, { env: VERTEX }],
  ["Code Assist", { ...gemini, protocol: codeAssist(LICENSED) }, { env: SIGNED_IN }],
] as const)("with %s, the lines credited are the lines that the model was sent", async ([, cli, login], context) => {
  needProgram(context, "bwrap");
  const { run, json, planted } = await realProject(context, cli, { record: true, ...login });
  const { exitCode, stderr, traffic } = await run(
    {
      [MAIN]: [
        { text: "Starting.", calls: [read("lib/utils.js"), read("lib/scan.js", { start_line: 15, end_line: 55 })] },
        { calls: [shell("cat lib/constants.js lib/picomatch.js lib/parse.js"), read("lib/absent.js")] },
        { calls: [{ name: "grep_search", input: { pattern: "throw new" } }] },
        { calls: [{ name: "invoke_agent", input: { agent_name: "generalist", prompt: "Helper one" } }] },
        report,
      ],
      "Helper one": [
        { calls: [read("lib/scan.js", { start_line: 200, end_line: 240 })] },
        { calls: [{ name: "complete_task", input: { result: { response: "Nothing." } } }] },
      ],
    },
    BWRAP,
  );
  expect(exitCode, stderr).toBe(0);
  const [score, sent] = [json(`${ATTEMPT}/score.json`), linesSent(traffic, planted)];
  expect(sent["lib/scan.js"]?.filter((line) => line >= 200 && line <= 240).length).toBeGreaterThan(20);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score).toMatchObject({ format: "wire", verdict: "overclaimed", subagents: 1, notes: [] });
  const answers = traffic.exchanges.filter((exchange) => exchange.request).length;
  expect(json(`${ATTEMPT}/attempt.json`).usage.outputTokens).toBe(answers * TOKENS.output);
});

test("an individual's Google sign-in is a failed login, with current advice", async (context) => {
  const tier = {
    tierId: "free-tier",
    reasonCode: "UNSUPPORTED_CLIENT",
    reasonMessage: "Scripted refusal of Code Assist for individuals.",
  };
  const cli = { ...gemini, protocol: codeAssist({ ineligibleTiers: [tier] }) };
  const { run, json } = await realProject(context, cli, { env: SIGNED_IN });
  const { exitCode } = await run({});
  const { cause, message } = json(`${ATTEMPT}/attempt.json`).failure;
  expect(message).toMatch(/Scripted refusal.*GEMINI_API_KEY.*ended for individuals/s);
  expect([cause, exitCode]).toEqual(["auth", 3]);
});
