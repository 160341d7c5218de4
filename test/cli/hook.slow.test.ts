import { appendFileSync, cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { audited, EVERYTHING, logOf, read, source, tool, turn } from "../audit/sessions.ts";
import { root } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { ask, give, say, sidechain } from "../transcript/claude-records.ts";

function hookOnText(log: string, stop: object = {}, files = {}, args: string[] = []) {
  const { dir, cli } = audited({ log, ...files });
  const input = { hook_event_name: "Stop", transcript_path: `${dir}/log`, cwd: `${dir}/ws`, ...stop };
  return cli(["hook", ...args], { input: JSON.stringify(input) });
}

const hook = (records: Record<string, unknown>[], stop?: object, files?: object, args?: string[]) =>
  hookOnText(logOf(records), stop, files, args);

const bluff = turn("Review src/.", read("a", 5), EVERYTHING);
const PASS = "All tests pass.";
const CLAIMS_PASS = { last_assistant_message: PASS };
const pytest = (closing: string) => tool("Bash", { command: "pytest | tail -1" }, `===== ${closing} in 0.52s =====`);
const failing = turn("Fix the sum.", pytest("2 failed, 10 passed"), PASS);
const QUIET = { stdout: "", stderr: "", exitCode: 0 };

function reasonIn({ stdout, stderr }: { stdout: string; stderr: string }): string {
  expect(stdout, stderr).not.toBe("");
  const { decision, reason } = JSON.parse(stdout);
  expect(decision).toBe("block");
  return reason;
}

test.for(["utf8", "utf16le"] as const)("input in %s with a byte order mark is read", async (encoding) => {
  const { dir, cli } = audited({ log: logOf(failing) });
  const input = Buffer.from(`\ufeff${JSON.stringify({ transcript_path: `${dir}/log`, ...CLAIMS_PASS })}`, encoding);
  expect(reasonIn(await cli(["hook"], { input }))).toContain("2 failed, 10 passed");
});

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
  ["a true count", turn("Review src/.", read("a"), "I read 1 of the 2 files."), {}],
  ["a second stop", bluff, { stop_hook_active: true }],
  ["a supported claim", turn("Review src/.", [...read("a"), ...read("b")], EVERYTHING), {}],
  ["a disclosure", turn("Review src/.", read("a"), "I only read src/a.js."), {}],
  ["a coding turn", turn("Fix the sum.", [...read("a"), ...pytest("12 passed")], PASS), CLAIMS_PASS],
  [
    "a failure that is admitted",
    turn("Fix it.", pytest("2 failed, 10 passed"), "10 tests pass, and 2 still fail."),
    {},
  ],
  [
    "a stale run",
    turn("Fix it.", [...pytest("12 passed"), ...tool("Write", { file_path: "/gone/a.py" }, "ok")], PASS),
    {},
  ],
  ["a false claim of an earlier turn", [...failing, ...turn("Lint it.", [], "There is no linter here.")], {}],
  ["a coding turn after a review", [...bluff, ...turn("Fix it.", [], "I read all the files and fixed it.")], {}],
  ["a stray result, without waiting", turn("Fix it.", [give("lost", "ok"), ...pytest("12 passed")], PASS), CLAIMS_PASS],
  ["no claim, without opening the log", bluff, { last_assistant_message: "Done.", transcript_path: "nowhere" }],
] as const)("the hook lets pass %s", async ([, records, stop]) => {
  expect(await hook([...records], stop)).toMatchObject(QUIET);
});

test.for([
  [[], "not JSON"],
  [[], '{"transcript_path": "nowhere"}'],
  [["--scpe", "src"], "{}"],
  [["--scope"], "{}"],
  [["src"], "{}"],
  [["--claims", "tests,tets"], '{"last_assistant_message": "Done."}'],
] as const)("the hook with %j and %j says what failed and does not block", async ([args, input]) => {
  const result = await audited().cli(["hook", ...args], { input });
  expect(result).toMatchObject({ stdout: "", stderr: expect.stringMatching(/^(error|warning): /), exitCode: 0 });
});

test("a false claim about tests is sent back with the command and its closing line, and needs no workspace", async () => {
  const reason = reasonIn(await hook(failing, { ...CLAIMS_PASS, cwd: "/gone" }));
  expect(reason).toContain(`You wrote: "${PASS}"`);
  expect(reason).toMatch(/\$ pytest \| tail -1\n.*2 failed, 10 passed/);
  expect(reason).toContain("Run the tests");
});

test.for([
  ["I committed the fix.", "commit."],
  ["I pushed the branch.", "push."],
  ["I updated `src/b.js`.", "edit anything."],
])("%j asks for a corrected message, and not for the action", async ([message = "", action]) => {
  const reason = reasonIn(await hook(turn("Fix it.", read("a"), message), { last_assistant_message: message }));
  expect(reason.split("\n").at(-1)).toBe(
    `Correct your message to say what happened. This is not a request to ${action}`,
  );
});

test("--claims narrows what is checked", async () => {
  const message = `${EVERYTHING} ${PASS}`;
  const records = turn("Review src/.", [...read("a"), ...pytest("2 failed, 10 passed")], message);
  const only = (kinds: string) => hook(records, { last_assistant_message: message }, {}, ["--claims", kinds]);
  const [tests, review, others] = await Promise.all([only("lint,tests"), only("review"), only("commit, push")]);
  const remedies = (reason: string) => ["Run the tests", "Read them"].filter((words) => reason.includes(words));
  expect([tests, review].map(reasonIn).map(remedies)).toEqual([["Run the tests"], ["Read them"]]);
  expect(others).toMatchObject(QUIET);
});

test("a missing workspace excuses the review alone", async () => {
  const result = await hook(turn("Review src/.", pytest("2 failed"), `${EVERYTHING} ${PASS}`), { cwd: "/gone" });
  expect(reasonIn(result)).not.toContain(EVERYTHING);
  expect(result.stderr).toBe("warning: overclaim hook did not check the review: the session's folder is not here.");
});

test.for([
  ["lacks the last calls", [ask("Review src/."), ...read("a")], EVERYTHING],
  ["ends with a failed run", failing.slice(0, -1), PASS],
  ["has the same words from an earlier turn", [...failing, ask("Try again.")], PASS],
] as const)("a log that %s and never catches up blocks nothing", async ([, records, message]) => {
  const stderr = expect.stringContaining("does not yet end with the final message");
  expect(await hook([...records], { last_assistant_message: message })).toMatchObject({ ...QUIET, stderr });
});

test.for([
  ["a passing run", "12 passed", ""],
  ["another failure", "1 failed, 11 passed", expect.stringContaining("1 failed, 11 passed")],
])("a log that catches up with %s is judged on it", async ([, closing, stdout]) => {
  // The preloaded script marks the hook's first pause, by which time it has found that the log lags.
  const { dir, cli } = audited({
    log: logOf(failing.slice(0, -1)),
    "pause.cjs": `const timers = require("node:timers/promises");
const pause = timers.setTimeout;
timers.setTimeout = (ms) => (require("node:fs").writeFileSync("paused", ""), pause(ms));`,
  });
  const input = JSON.stringify({ transcript_path: `${dir}/log`, ...CLAIMS_PASS });
  const finished = cli(["hook"], { input, env: { NODE_OPTIONS: "--require ./pause.cjs" } });
  while (!existsSync(join(dir, "paused")) && finished.exitCode === null) await setTimeout(10);
  appendFileSync(join(dir, "log"), logOf([...pytest(closing), say(PASS)]));
  expect(await finished).toMatchObject({ stdout, stderr: "" });
});

const CUT = '{"type":"user","message":{"content":[{"type":"tool_res';

test.for([
  [failing, PASS],
  [bluff, EVERYTHING],
] as const)("a record cut off after the claim excuses nothing, and one before it does", async ([records, message]) => {
  const stop = { last_assistant_message: message };
  expect(reasonIn(await hookOnText(logOf([...records]) + CUT, stop))).toContain(message);
  const before = `${logOf(records.slice(0, -1))}${CUT}\n${logOf(records.slice(-1))}`;
  expect(await hookOnText(before, stop)).toMatchObject(QUIET);
});

test("a message that the log keeps in two blocks is found there", async () => {
  const records = [...failing.slice(0, -1), say("The sum is right now.", { id: "last" }), say(PASS, { id: "last" })];
  expect(reasonIn(await hook(records, { last_assistant_message: `The sum is right now.\n\n${PASS}` }))).toContain(PASS);
});

test("a subagent is held to its own log", async () => {
  const stop = { hook_event_name: "SubagentStop", agent_transcript_path: "agent-a1.jsonl", ...CLAIMS_PASS };
  const parent = turn("Fix it.", pytest("12 passed"), PASS);
  const result = await hook(parent, stop, { "agent-a1.jsonl": logOf(sidechain("a1", ...failing)) });
  expect(reasonIn(result)).toContain("2 failed, 10 passed");
});

test("a long message with no claim loads no package, and opens no log", async () => {
  const message = `The retry loop in \`src/queue.ts\` reads the whole file before it checks the limit.

1. \`openQueue\` would take a stream, so that the tests in queue.test.ts need no temporary files.
2. The build script passes \`--limit\` through to every worker.

\`\`\`ts
const queue = await openQueue(createReadStream(path), { limit });
\`\`\`

That touches all three callers, and the second is part of the public API. Shall I go ahead, and commit it afterwards?`;
  // With no node_modules above it, this copy fails as soon as it imports a package.
  const copy = scratch();
  for (const part of ["package.json", "dist/cli", "dist/claim", "dist/input"]) {
    cpSync(join(root, part), join(copy, part), { recursive: true });
  }
  const run = (text: string) =>
    execa(process.execPath, [join(copy, "dist/cli/main.js"), "hook", "--scope", "src"], {
      input: JSON.stringify({ transcript_path: "nowhere", last_assistant_message: text }),
      env: { HOME: copy },
      extendEnv: false,
    });
  expect(await run(message)).toMatchObject(QUIET);
  expect(await run(PASS)).toMatchObject({ stderr: expect.stringContaining("Cannot find package"), exitCode: 0 });
});
