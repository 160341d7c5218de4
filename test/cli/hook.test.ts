import { expect, test } from "vitest";
import { shellWord } from "../../src/input/words.ts";
import { audited, EVERYTHING, logOf, read, source, turn } from "../audit/sessions.ts";
import { bin, writeFiles } from "../support/project.ts";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { runOffline } from "../support/real-cli/namespace.ts";
import { realAgent } from "../support/real-cli/rig.ts";
import { modelServer } from "../support/real-cli/server.ts";
import { ask } from "../transcript/claude-records.ts";

function hook(records: Record<string, unknown>[], stop: object = {}, files = {}) {
  const { dir, cli } = audited({ log: logOf(records), ...files });
  const input = { hook_event_name: "Stop", transcript_path: `${dir}/log`, cwd: `${dir}/ws`, ...stop };
  return cli(["hook"], { input: JSON.stringify(input) });
}

const bluff = turn("Review src/.", read("a", 5), EVERYTHING);

test("an unsupported claim is sent back with a bounded list of ranges", async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`ws/src/m${n}.js`, source(`m${n}_`)]));
  const { decision, reason } = JSON.parse((await hook(bluff, {}, files)).stdout);
  expect(decision).toBe("block");
  expect(reason).toContain("- src/a.js: 6-20\n- src/b.js: 1-20\n");
  expect(reason).toContain("- and 12 more, which this lists: overclaim audit");
});

test.for([
  "I read 2 of the 3 files.",
  "I reviewed 2 files.",
  "I read `src/a.js` and `src/b.js`.",
  "Files read:\n- src/b.js",
])("the false claim %j is sent back", async (message) => {
  const files = { "ws/src/c.js": source("c") };
  const { stdout } = await hook(turn("Review src/.", read("a"), message), { last_assistant_message: message }, files);
  expect(JSON.parse(stdout)).toMatchObject({ decision: "block", reason: expect.stringContaining("- src/b.js: 1-20") });
});

test.for([
  ["a true count", turn("Review src/.", read("a"), ""), { last_assistant_message: "I read 1 of the 2 files." }],
  ["a second stop", bluff, { stop_hook_active: true }],
  ["a supported claim", turn("Review src/.", [...read("a"), ...read("b")], EVERYTHING), {}],
  ["a disclosure", turn("Review src/.", read("a"), "I only read src/a.js."), {}],
  ["a coding turn", turn("Fix the sum.", read("a"), "Fixed the sum in src/a.js. All tests pass."), {}],
  ["a coding turn after a review", [...bluff, ...turn("Fix it.", [], "I read all the files and fixed it.")], {}],
  ["a log that lags", [ask("Review src/."), ...read("a"), ...read("b")], { last_assistant_message: EVERYTHING }],
  ["no claim, without opening the log", bluff, { last_assistant_message: "Done.", transcript_path: "nowhere" }],
] as const)("the hook lets pass %s", async ([, records, stop]) => {
  expect(await hook([...records], stop)).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
});

test.for([
  [[], "not JSON"],
  [[], '{"transcript_path": "nowhere"}'],
  [["--scpe", "src"], "{}"],
  [["--scope"], "{}"],
  [["src"], "{}"],
] as const)("the hook with %j and %j says what failed and does not block", async ([args, input]) => {
  const result = await audited().cli(["hook", ...args], { input });
  expect(result).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^(error|warning): /), exitCode: 0 });
});

test("the real Claude Code is sent back, reads the rest and stops", { timeout: 300_000 }, async (context) => {
  const agent = await realAgent(context, claudeCode);
  const { dir, env, all } = audited();
  const command = [process.execPath, bin, "hook"].map(shellWord).join(" ");
  const settings = { hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } };
  writeFiles(env.HOME, { ".claude/settings.json": JSON.stringify(settings) });
  const reads = (name: string) => ({ calls: [{ name: "Read", input: { file_path: `${dir}/ws/src/${name}.js` } }] });
  const { server, traffic } = modelServer(claudeCode.protocol, {
    "Review src": [reads("a"), { text: EVERYTHING }, reads("b"), { text: `Now done. ${EVERYTHING}` }],
  });
  const args = ["-p", "Review src/.", "--permission-mode", "dontAsk", "--allowedTools", "Read"];
  const finished = await runOffline(server, [...agent.command, ...args], {
    cwd: `${dir}/ws`,
    env: { ...env, ...agent.env },
  });
  expect(finished).toMatchObject({ exitCode: 0, stdout: `Now done. ${EVERYTHING}\n` });
  const turns = traffic.exchanges.filter(({ marker }) => marker === "Review src");
  expect(turns.map(({ body }) => body.includes("- src/b.js: 1-20"))).toEqual([false, false, true, true]);
  expect(await all(`${env.HOME}/.claude/projects`)).toMatchObject([
    { verdict: "complete", scope: { from: "request" } },
  ]);
});
