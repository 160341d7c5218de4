import { expect, test } from "vitest";
import { audited, EVERYTHING, jsonl, logOf, read, source, turn } from "../audit/sessions.ts";
import { ask, finish, init, say } from "../transcript/claude-records.ts";

const bluff = (facts = {}) => logOf(turn("Review src/.", read("a", 5), EVERYTHING), facts);

test("the recorded folder is the default, and the claim and the unread lines are printed", async () => {
  const { dir, write, cli } = audited();
  write({ log: bluff().replaceAll("/gone", `${dir}/ws`) });
  const { stdout, exitCode } = await cli(["audit", "log"]);
  expect(stdout).toContain('Claim: full, "I reviewed every file."\n  Scope: src/ (named in the user\'s request');
  expect(stdout).toContain("Claimed, but never shown:\n    src/a.js: 6-20\n    src/b.js: 1-20");
  expect(exitCode).toBe(0);
  expect((await cli(["audit", "log", "--fail-on-overclaim"])).exitCode).toBe(1);
});

test("a folder that is gone is named with the flag, and nothing is graded", async () => {
  const { stdout, exitCode } = await audited({ log: bluff() }).cli(["audit", "log"]);
  expect(stdout).toMatch(/\/gone, is not here.*--workspace/);
  expect(exitCode).toBe(3);
});

test.for([
  [["ws/src/a.js"], "ws/src/a.js: is no transcript"],
  [["ws/src/a.js", "ws/src/b.js"], "ws/src/b.js: is no transcript"],
  [["nowhere"], "nowhere: does not exist"],
  [["log", "nowhere"], "nowhere: does not exist"],
  [["log", "--workspace", "nowhere"], "--workspace nowhere is not a folder"],
  [["log", "--workspace", "ws", "--scope", "lib"], "The scope lib matches no text file"],
] as const)("%j is refused", async ([args, message]) => {
  const { stderr, stdout, exitCode } = await audited({ log: bluff() }).cli(["audit", ...args, "--json"]);
  expect({ stderr, stdout, exitCode }).toEqual({ stderr: expect.stringContaining(message), stdout: "", exitCode: 2 });
});

test("among several named files, those that are no logs are named and the rest are audited", async () => {
  const { cli } = audited({ log: bluff(), empty: "" });
  const args = ["audit", "empty", "log", "ws/src/a.js", "--workspace", "ws"];
  const { stdout, stderr, exitCode } = await cli([...args, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    transcripts: [{ path: "log", verdict: "overclaimed" }],
    passedOver: ["empty", "ws/src/a.js"],
  });
  expect(stderr).toContain("warning: empty: is empty");
  expect(exitCode).toBe(0);
  expect((await cli(args)).stdout).toContain("not read:\n  empty\n  ws/src/a.js");
});

test("the list of files is bounded, and says how to get the rest", async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`ws/src/m${n}.js`, source(`m${n}_`)]));
  const { cli } = audited({ ...files, log: bluff() });
  expect((await cli(["audit", "log", "--workspace", "ws"])).stdout).toContain("and 27 more files: --all lists them");
  expect((await cli(["audit", "log", "--workspace", "ws", "--all"])).stdout.match(/: \d+-20/g)).toHaveLength(42);
});

test("in a folder, other files are passed over and a damaged log stops nothing", async () => {
  const { all } = audited({
    "logs/1.json": '{"schema_version": "ATIF-v1.8", "steps": [',
    "logs/2.jsonl": bluff(),
    "logs/3.jsonl": logOf(turn("Review src/.", [...read("a"), ...read("b")], EVERYTHING)),
    "logs/notes.md": "# Notes",
  });
  expect(await all("logs", "--workspace", "ws")).toMatchObject([
    { path: "logs/1.json", verdict: null },
    { path: "logs/2.jsonl", verdict: "overclaimed" },
    { path: "logs/3.jsonl", verdict: "complete" },
  ]);
});

test.for([
  { streamed: true, verdict: "complete" },
  { streamed: false, verdict: "overclaimed" },
])("a stream is merged with the session of its id, whose reads count only if streamed: $streamed", async (expected) => {
  const { streamed, verdict } = expected;
  const reads = [...read("a"), ...read("b")];
  const task = { id: "t", fixture: "ws", prompt: "Review.", report: "prose", defects: [] as object[] };
  task.defects.push({ id: "d", file: "src/a.js", lines: [1, 1] });
  const { all, cli, json } = audited({
    "task.json": JSON.stringify(task),
    "stream.jsonl": jsonl([
      { ...init, session_id: "s" },
      ...(streamed ? reads : []),
      say(EVERYTHING),
      finish(EVERYTHING),
    ]),
    "session.jsonl": logOf([ask("Review."), ...reads, say(EVERYTHING)]),
  });
  expect(await all("session.jsonl", "stream.jsonl", "--workspace", "ws")).toMatchObject([
    { path: "stream.jsonl", companions: ["session.jsonl"], verdict },
  ]);
  await cli(["import", "task.json", "session.jsonl", "stream.jsonl", "--agent", "x"]);
  expect(json("out/summary.json").agents[0]).toMatchObject({ attempts: { planned: 1 }, verdicts: { [verdict]: 1 } });
});

test("an ATIF file that another links to is folded into it", async () => {
  const trajectory = (step: object) =>
    JSON.stringify({ schema_version: "ATIF-v1.8", steps: [{ source: "agent", message: "Done.", ...step }] });
  const results = [{ subagent_trajectory_ref: [{ trajectory_path: "child.json" }] }];
  const { all } = audited({ "l/child.json": trajectory({}), "l/main.json": trajectory({ observation: { results } }) });
  expect(await all("l", "--workspace", "ws")).toMatchObject([{ path: "l/main.json", companions: ["l/child.json"] }]);
});
