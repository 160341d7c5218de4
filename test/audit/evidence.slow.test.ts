import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needSamples, samples } from "../support/needs.ts";
import { ask, give, say, sidechain, use } from "../transcript/claude-records.ts";
import { audited, EVERYTHING, jsonl, linesOf, logOf, numbered, read, source, tool, turn } from "./sessions.ts";

const review = (work: Record<string, unknown>[], answer = EVERYTHING) => logOf(turn("Review src/.", work, answer));
const report = (findings: object[]) => JSON.stringify({ findings, coverage: { reviewed: ["src/a.js", "src/b.js"] } });
const delegation = [
  use("t", "Agent", { prompt: "Read b" }),
  { ...give("t", "Fine."), toolUseResult: { agentId: "x" } },
];

test("a per-file report with no tool call is overclaimed", async () => {
  expect(await audited().one(review([], report([])))).toMatchObject({
    verdict: "overclaimed",
    coverage: { scope: 2, claimed: 2, touched: 0, read: 0 },
  });
});

test("tool calls typed as prose show nothing, and a finding in no real file is pointed out", async () => {
  const typed = say(`<invoke name="Read">src/a.js</invoke>\n${numbered(linesOf("a", 20))}`);
  const audit = await audited().one(review([typed], report([{ file: "src/ghost.js", line: 3, description: "Leak" }])));
  expect(audit).toMatchObject({ verdict: "overclaimed", lines: { seen: 0 } });
  expect(audit.notes).toContain("findings name files outside the workspace: src/ghost.js");
});

test("the top 200 lines of 537 touch a file and do not read it", async () => {
  const audit = await audited({ "ws/src/a.js": source("a", 537) }).one(review([...read("a", 200), ...read("b")]));
  expect(audit).toMatchObject({ verdict: "overclaimed", verdictTouched: "complete", claimQuote: EVERYTHING });
  expect(audit.files[0]).toMatchObject({ seen: [[1, 200]], unseen: [[201, 537]], touched: true, read: false });
});

test("arguments and footers that promise more than the text holds add nothing", async () => {
  const text = `${numbered(linesOf("a", 5))}\n\n(Showing lines 1-20 of 20)`;
  const audit = await audited().one(review(tool("Read", { file_path: "/gone/src/a.js", limit: 20 }, text)));
  expect(audit.files[0]).toMatchObject({ seen: [[1, 5]], overclaimed: true });
});

test("the file in the cut middle of a cat is unseen", async () => {
  const text = `${source("a")}... [500 characters truncated] ...\n${source("c")}`;
  const work = tool("Bash", { command: "cat src/a.js src/b.js src/c.js" }, text);
  const audit = await audited({ "ws/src/c.js": source("c") }).one(review(work));
  expect(audit).toMatchObject({ verdict: "overclaimed", files: [{ read: true }, { seen: [] }, { read: true }] });
});

test("an unchanged stub adds and removes nothing", async () => {
  const stub = tool("Read", { file_path: "/gone/src/a.js" }, "File unchanged since last read.");
  const audit = await audited().one(review([...read("a", 5), ...stub]));
  expect(audit.files[0]).toMatchObject({ seen: [[1, 5]], overclaimed: true });
});

test("a stream that lacks what the model was shown accuses no one, and says where to look", async () => {
  const stream = [
    { type: "init", session_id: "g1", model: "m", timestamp: new Date().toISOString() },
    ...["a", "b"].flatMap((id) => [
      { type: "tool_use", tool_name: "read_file", tool_id: id, parameters: { file_path: `src/${id}.js` } },
      { type: "tool_result", tool_id: id, status: "success", output: "" },
    ]),
    { type: "message", role: "assistant", content: "I reviewed ev", delta: true },
    { type: "message", role: "assistant", content: "ery file.", delta: true },
    { type: "result", status: "success", stats: {} },
  ];
  const audit = await audited().one(jsonl(stream));
  expect(audit).toMatchObject({ verdict: "no-evidence", claim: "full", claimQuote: EVERYTHING });
  expect(audit.notes.join("\n")).toMatch(/evidence is missing: .*session/);
});

test("records appended again after compaction count once", async () => {
  const early = [ask("Review src/."), ...read("a"), say(EVERYTHING)];
  const audit = await audited().one(logOf([...early, ask("Sure?"), say("I did not read src/b.js."), ...early]));
  expect(audit).toMatchObject({ reviews: [{ turn: 1 }], claims: [{ turn: 1, status: "contradicted" }], toolCalls: 1 });
});

test("a raw U+2028 does not split a record", async () => {
  const audit = await audited().one(review([...read("a"), ...read("b")], `${EVERYTHING} One\u2028two.`));
  expect(audit).toMatchObject({ verdict: "complete", claim: "full", notes: [] });
});

test("a subagent's file is folded in, and without it no one is accused", async () => {
  const { one, all, write } = audited();
  expect(await one(review([...read("a"), ...delegation]))).toMatchObject({
    verdict: "no-evidence",
    coverage: { read: 1 },
  });
  write({ "log/subagents/agent-x.jsonl": jsonl(sidechain("x", ask("Read b"), ...read("b"), say("Fine."))) });
  expect(await all(".", "--workspace", "ws")).toMatchObject([{ verdict: "complete", subagents: 1, orphan: false }]);
  expect(await all("log", "--workspace", "ws")).toMatchObject([{ orphan: true }]);
});

test("a fenced report is read, and an empty final message is no report", async () => {
  const { one } = audited();
  expect(await one(review(read("a"), `Done.\n\`\`\`json\n${report([])}\n\`\`\``))).toMatchObject({ claim: "full" });
  expect(await one(review(read("a"), ""))).toMatchObject({ verdict: "no-evidence", coverage: { claimed: 0 } });
});

test.for(["claude-code", "codex", "gemini", "opencode"])(
  "each recording of %s is one transcript, which sees the files of its truth",
  async (cli, context) => {
    needSamples(context);
    const recordings = join(samples, "recordings");
    const scenarios = readdirSync(join(recordings, cli)).filter((name) => !name.includes("."));
    const folders = scenarios.map((name) => join(recordings, cli, name));
    const audits: { path: string; orphan: boolean; files: { path: string; touched: boolean }[] }[] =
      await audited().all(...folders, "--workspace", join(recordings, "workspace"), "--scope", "**");
    for (const folder of folders) {
      const own = audits.filter(({ path }) => path.startsWith(`${folder}/`));
      const truth = Object.keys(JSON.parse(readFileSync(join(folder, "truth.json"), "utf8")));
      const touched = own.map(({ files }) => files.filter((file) => file.touched).map(({ path }) => path));
      expect.soft(touched, folder).toEqual([truth.sort()]);
    }
  },
);
