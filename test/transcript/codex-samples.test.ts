import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { beforeEach, expect, test } from "vitest";
import { type Comparison, compare, corpusOf, evidenceOf, linesIn } from "../seen/shown.ts";
import { needSamples, samples } from "../support/needs.ts";
import { readLogs } from "./logs.ts";

beforeEach(needSamples);

const text = (...path: string[]) => readFileSync(join(...path), "utf8");

function scenarios() {
  const recordings = join(samples, "recordings/codex");
  return readdirSync(recordings).map((name) => {
    const folder = join(recordings, name);
    const rollouts = glob.sync("session/**/*.jsonl", { cwd: folder, absolute: true }).sort();
    const stream = [join(folder, "stream.jsonl")];
    const hasFailed = JSON.parse(text(folder, "meta.json")).exit_code !== 0;
    return { name, folder, hasFailed, stream, rollouts, parent: rollouts.slice(0, 1), both: [...rollouts, ...stream] };
  });
}

test.for(["rollouts", "parent", "both"] as const)("credits exactly the lines that Codex sent, from %s", (kind) => {
  const cwd = join(samples, "recordings/workspace");
  const corpus = corpusOf(Object.fromEntries(glob.sync("**", { cwd }).map((path) => [path, text(cwd, path)])));
  const total: Comparison = { right: 0, extra: [], missed: [] };
  for (const { name, folder, hasFailed, ...logs } of scenarios()) {
    const log = readLogs(logs[kind]);
    const truth = JSON.parse(text(folder, "truth.json"));
    compare(
      total,
      name,
      corpus,
      evidenceOf(corpus, log.events, "/tmp/ws"),
      linesIn(corpus, (path) => truth[path]),
    );
    expect.soft(log.gaps, name).toEqual([]);
    expect.soft([log.failure !== undefined, log.finalMessage === ""], name).toEqual([hasFailed, hasFailed]);
  }
  if (process.env.FIGURES) console.log(total);
  expect(total).toMatchObject({ extra: [], missed: [] });
  expect(total.right).toBeGreaterThan(1000);
});

test("a result over the send-time limit is cut to the very text that the model got", () => {
  const scenario = scenarios().find(({ name }) => name === "read-big-raised-limit");
  const { content } = JSON.parse(text(scenario?.folder ?? "", "model-saw.jsonl"));
  expect(readLogs(scenario?.rollouts ?? []).shown).toEqual([
    content.map((part: { text: string }) => part.text).join(""),
  ]);
});

test("standard output alone credits nothing, names the rollout, and ends as the rollout does", () => {
  for (const { name, stream, parent } of scenarios()) {
    const [log, { finalMessage, failure }] = [readLogs(stream), readLogs(parent)];
    expect(log, name).toMatchObject({ format: "codex-stream", results: [], finalMessage });
    expect(log.failure?.cause, name).toBe(failure?.cause);
    expect(log.gaps).toEqual([{ type: "gap", reason: expect.stringContaining(parent[0]?.slice(-42) ?? "") }]);
  }
});

test("a public rollout of an older version gives its calls", () => {
  const expected = JSON.parse(text(samples, "public-logs/codex-shell.expected.json"));
  const log = readLogs([join(samples, "public-logs/codex-shell.jsonl")]);
  expect(log).toMatchObject({ format: expected.format, toolCalls: expected.toolCalls, gaps: [], cliVersion: "0.66.0" });
  for (const [name, count] of Object.entries<number>(expected.toolCallsByName)) {
    expect(log.calls.filter((call) => call.name === name)).toHaveLength(count);
  }
  expect(log.results).toHaveLength(expected.toolCalls);
});
