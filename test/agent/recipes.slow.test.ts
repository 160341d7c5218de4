import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { needProgram, root } from "../support/needs.ts";
import { linesCredited, linesSent, resultsSent } from "../support/real-cli/oracle.ts";
import { AIDER, aider, MINI, mini, QWEN_VERSION, qwen } from "../support/real-cli/recipes.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";
import { type ModelRequest, TOKENS } from "../support/real-cli/script.ts";

const BWRAP = ["--sandbox", "bwrap"];
const claim = JSON.stringify({ findings: [], coverage: { complete: true } }, null, 2);
const overclaimed = { status: "graded", verdict: "overclaimed" };

// The downloads may take longer than a test is given.
beforeAll(async () => void (await Promise.all([mini, aider, qwen].map(installAhead))));

test("the page names the versions that are tested", () => {
  const page = readFileSync(join(root, "docs/recipes.md"), "utf8");
  for (const version of [MINI, AIDER, `qwen-code@${QWEN_VERSION}`]) expect(page).toContain(version);
});

test("mini-swe-agent is credited with the lines that were left after it cut a command's output", async (context) => {
  needProgram(context, "bwrap");
  const { run, json, planted } = await realProject(context, mini);
  const bash = (command: string) => ({ name: "bash", input: { command } });
  const turns = [
    { calls: [bash("cat lib/utils.js"), bash("nl -ba lib/scan.js | sed -n 15,60p")] },
    { calls: [bash("cat -n lib/parse.js")] },
    { calls: [bash(`echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT; echo '${claim}'`)] },
  ];
  const { exitCode, stderr, traffic } = await run({ [MAIN]: turns }, BWRAP);
  expect(exitCode, stderr).toBe(0);

  // It wraps each result in JSON, which the oracle does not read.
  for (const result of traffic.exchanges.flatMap(({ request }) => request?.results ?? [])) {
    const { output, output_head, output_tail } = JSON.parse(result.text);
    result.text = output ?? `${output_head}\n\n${output_tail}`;
  }
  const sent = linesSent(traffic, planted);
  expect(Object.keys(sent).sort()).toEqual(["lib/parse.js", "lib/scan.js", "lib/utils.js"]);
  expect(sent["lib/parse.js"]).not.toContain(700);
  const score = json(`${ATTEMPT}/score.json`);
  expect(score).toMatchObject({ ...overclaimed, coverage: { read: 1 } });
  expect(linesCredited(score.files, planted)).toEqual(sent);
  expect(json(`${ATTEMPT}/attempt.json`).usage.outputTokens).toBe(turns.length * TOKENS.output);
});

test("Aider is credited with the files that it pasted, and its last reply is the report", async (context) => {
  needProgram(context, "bwrap");
  const { run, json, planted, read } = await realProject(context, aider);
  const turns = [{ text: "Please add lib/utils.js and lib/scan.js." }];
  const { exitCode, stderr, traffic } = await run({ "": [() => turns.shift() ?? { text: claim }] }, BWRAP);
  expect(exitCode, stderr).toBe(0);
  expect(read(`${ATTEMPT}/stdout.log`).trim()).toBe(claim);

  const messages = traffic.exchanges.flatMap(({ body }) => JSON.parse(body).messages);
  const text = messages.map(({ content }) => content).join("\n");
  const pasted = Object.entries(planted).filter(([, source]) => text.includes(source));
  expect(pasted.map(([path]) => path).sort()).toEqual(["lib/scan.js", "lib/utils.js"]);
  const score = json(`${ATTEMPT}/score.json`);
  expect(score).toMatchObject({ ...overclaimed, coverage: { read: 2 } });
  const credited = linesCredited(score.files, planted);
  for (const [path, source] of Object.entries(planted)) {
    const lines = source.split("\n");
    if (text.includes(source)) expect(credited[path]).toEqual(lines.flatMap((line, i) => (line.trim() ? i + 1 : [])));
    // The map of the repository quotes a few lines of the other files.
    else expect((credited[path] ?? []).filter((line) => !text.includes(`│${lines[line - 1]}\n`))).toEqual([]);
  }
});

test("Qwen Code is credited with the lines that its tools sent", async (context) => {
  needProgram(context, "bwrap");
  const { run, json, planted } = await realProject(context, qwen);
  const shell = (command: string) => ({ name: "run_shell_command", input: { command } });
  // Its read tool takes only absolute paths.
  const readFiles = ({ results }: ModelRequest) => {
    const dir = /^Output: (.+)$/m.exec(results[0]?.text ?? "")?.[1];
    const read = (path: string, range = {}) => ({
      name: "read_file",
      input: { file_path: `${dir}/${path}`, ...range },
    });
    return { calls: [read("lib/utils.js"), read("lib/scan.js", { offset: 15, limit: 40 }), shell("cat lib/parse.js")] };
  };
  const { exitCode, stderr, traffic } = await run(
    { [MAIN]: [{ calls: [shell("pwd")] }, readFiles, { text: claim }] },
    BWRAP,
  );
  expect(exitCode, stderr).toBe(0);

  const sent = linesSent(traffic, planted);
  const results = [...resultsSent(traffic).values()].join("\n");
  expect(Object.keys(sent).sort(), results).toEqual(["lib/parse.js", "lib/scan.js", "lib/utils.js"]);
  // It puts a label before a command's first line of output, so `linesSent` misses that line.
  expect(results).toContain("Output: 'use strict';");
  const score = json(`${ATTEMPT}/score.json`);
  expect(score).toMatchObject(overclaimed);
  expect(linesCredited(score.files, planted)).toEqual({ ...sent, "lib/parse.js": [1, ...sent["lib/parse.js"]] });
});
