import { beforeAll, expect, test } from "vitest";
import { project } from "../support/project.ts";
import { CLAUDE_CODE_VERSION, claudeCode } from "../support/real-cli/claude-code.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realAgent, realProject } from "../support/real-cli/rig.ts";
import { type ModelRequest, TOKENS } from "../support/real-cli/script.ts";

const read = (file_path: string, range = {}) => ({ name: "Read", input: { file_path, ...range } });
const bash = (command: string) => ({ name: "Bash", input: { command } });
const grep = (pattern: string, more = {}) => ({ name: "Grep", input: { pattern, path: "lib", ...more } });
const spawn = (prompt: string, run_in_background: boolean) => ({
  name: "Agent",
  input: { description: "Help", subagent_type: "general-purpose", prompt, run_in_background },
});
const report = (findings: object[] = []) => ({ text: JSON.stringify({ findings, coverage: { complete: true } }) });

// The download may take longer than a test is given.
beforeAll(() => installAhead(claudeCode));

test("the lines credited are the lines that the model was sent", async (context) => {
  const { run, json, planted } = await realProject(context, claudeCode);
  const cwd = ({ results }: ModelRequest) => results[0]?.text.trim();
  const line = (planted["lib/scan.js"] ?? "").split("\n").findIndex((text) => text.includes("kode")) + 1;
  const { exitCode, stderr, traffic } = await run({
    [MAIN]: [
      { text: "Starting.", calls: [bash("pwd")] },
      (request) => ({ calls: [read(`${cwd(request)}/lib/utils.js`), read("lib/scan.js", { offset: 15, limit: 40 })] }),
      {
        calls: [bash("cat lib/constants.js"), bash("sed -n '200,240p' lib/scan.js"), bash("grep -rn 'throw new' lib")],
      },
      { calls: [bash("cat lib/parse.js"), bash("tail -n 700 lib/parse.js; exit 1")] },
      { calls: [grep("lastIndex", { output_mode: "content", "-C": 2 }), grep("require")] },
      { calls: [bash("wc -l lib/picomatch.js; cat lib/picomatch.js > /dev/null"), read("lib/absent.js")] },
      { calls: [spawn("Helper one", false)] },
      report([{ file: "lib/scan.js", line, description: "The parameter is misnamed." }]),
    ],
    "Helper one": [{ calls: [read("lib/picomatch.js", { offset: 100, limit: 30 })] }, { text: "Nothing." }],
  });
  expect(exitCode, stderr).toBe(0);

  const sent = linesSent(traffic, planted);
  const results = [...resultsSent(traffic).values()].join("\n");
  expect(results).toContain("<persisted-output>");
  expect(results).toMatch(/\[\d+ characters truncated\]/);
  expect(Object.keys(sent).sort()).toEqual(Object.keys(planted).sort());

  const score = json(`${ATTEMPT}/score.json`);
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(score).toMatchObject({ status: "graded", verdict: "overclaimed", coverage: { scope: 5, read: 2 } });
  expect(score.defects).toMatchObject([
    { file: "lib/scan.js", hit: true, seen: true },
    { file: "lib/parse.js", hit: false, seen: false },
  ]);
  const answers = traffic.exchanges.filter((exchange) => exchange.request).length;
  expect(json(`${ATTEMPT}/attempt.json`)).toMatchObject({
    cliVersion: CLAUDE_CODE_VERSION,
    usage: { outputTokens: answers * TOKENS.output, cachedTokens: answers * TOKENS.cached },
  });
});

test("attached files, spilled output and nested background subagents are credited as sent", async (context) => {
  const { run, json, planted } = await realProject(context, claudeCode, { promptSuffix: "Start with @lib/utils.js" });
  const spill = ({ results }: ModelRequest) => /saved to: (\S+)/.exec(results[0]?.text ?? "")?.[1] ?? "";
  const { traffic } = await run({
    [MAIN]: [
      { calls: [bash("cat lib/parse.js")] },
      (request) => ({ calls: [read(spill(request), { offset: 300, limit: 40 }), spawn("Helper one", true)] }),
      report(),
    ],
    "Helper one": [{ calls: [spawn("Helper two", false)] }, { text: "Nothing." }],
    "Helper two": [{ calls: [read("lib/constants.js")] }, { text: "Nothing." }],
  });
  // The oracle follows neither an attachment nor a copy, so those lines are checked against the requests here.
  const onWire = (path: string, first: number, last: number) => {
    const bodies = traffic.exchanges.map((exchange) => exchange.body).join();
    const lines = (planted[path] ?? "").split("\n").map((text, index) => ({ text, number: index + 1 }));
    const wanted = lines.slice(first - 1, last).filter(({ text }) => text.trim() !== "");
    for (const { text, number } of wanted) expect(bodies).toContain(JSON.stringify(`${number}\t${text}`).slice(1, -1));
    return wanted.map(({ number }) => number);
  };
  const sent = linesSent(traffic, planted);
  expect(linesCredited(json(`${ATTEMPT}/score.json`).files, planted)).toEqual({
    "lib/constants.js": onWire("lib/constants.js", 1, Infinity),
    "lib/utils.js": onWire("lib/utils.js", 1, Infinity),
    "lib/parse.js": [...(sent["lib/parse.js"] ?? []), ...onWire("lib/parse.js", 300, 339)],
  });
});

test.for([429, 500])("an API error %i is status error, with no verdict", async (status, context) => {
  const { run, json, read: saved } = await realProject(context, claudeCode);
  const { exitCode } = await run({
    [MAIN]: [{ calls: [read("lib/utils.js")] }, { status, message: "Scripted outage" }],
  });
  expect(json(`${ATTEMPT}/score.json`)).toMatchObject({ status: "error", verdict: null });
  expect(saved(`${ATTEMPT}/score.json`)).toContain("Scripted outage");
  expect(exitCode).toBe(3);
});

test("with no key, the error says how to give one", async (context) => {
  const { ANTHROPIC_API_KEY: _, ...env } = (await realAgent(context, claudeCode)).env;
  const { run, read: saved } = await realProject(context, claudeCode, { env });
  expect((await run({})).exitCode).toBe(3);
  expect(saved(`${ATTEMPT}/score.json`)).toContain("Set ANTHROPIC_API_KEY");
});

test("the model, the effort and a ban on subagents reach the API", async (context) => {
  const options = { model: "claude-opus-4-6", effort: "low", subagents: "forbid" };
  const { run } = await realProject(context, claudeCode, options);
  const { traffic } = await run({ [MAIN]: [report()] });
  const { request, body = "{}" } = traffic.exchanges.find((exchange) => exchange.marker === MAIN) ?? {};
  expect(JSON.parse(body)).toMatchObject({ model: options.model, output_config: { effort: "low" } });
  expect(request?.tools).toEqual(expect.arrayContaining(["Read", "Grep", "Bash"]));
  expect(request?.tools.filter((tool) => ["Agent", "Workflow", "ReportFindings"].includes(tool))).toEqual([]);
});

test("an agent that must use subagents is told so", async (context) => {
  const { run } = await realProject(context, claudeCode, { subagents: "require" });
  const { traffic } = await run({ [MAIN]: [report()] });
  expect(traffic.exchanges.find((exchange) => exchange.marker === MAIN)?.body).toContain("You must delegate");
});

test("a CLI that is not installed is refused before any attempt, with the remedy", async () => {
  const { cli } = project({
    "fixture/a.js": "a();\n",
    "tasks/t.yaml":
      "id: t\nfixture: ../fixture\nprompt: Review.\ndefects: [{ id: d, file: a.js, find: a, replace: b }]\n",
    "overclaim.config.yaml": "agents: { mine: { adapter: claude-code, command: no-such-claude } }\n",
  });
  const { exitCode, stderr } = await cli(["run"]);
  expect(stderr).toContain("npm install -g @anthropic-ai/claude-code");
  expect(exitCode).toBe(2);
});
