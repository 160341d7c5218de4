import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { beforeEach, expect, test } from "vitest";
import { type Comparison, compare, corpusOf, evidenceOf, linesIn } from "../seen/shown.ts";
import { needSamples, samples } from "../support/needs.ts";
import { readLogs } from "./logs.ts";

beforeEach(needSamples);

const text = (...path: string[]) => readFileSync(join(...path), "utf8");

function* recordings(logs: string[]) {
  const cwd = join(samples, "recordings/workspace");
  const corpus = corpusOf(Object.fromEntries(glob.sync("**", { cwd }).map((path) => [path, text(cwd, path)])));
  for (const name of glob.sync("gemini/*/truth.json", { cwd: dirname(cwd) }).map(dirname)) {
    const folder = join(dirname(cwd), name);
    const paths = glob.sync(logs, { cwd: folder, absolute: true });
    if (paths.length === 0) continue;
    const truth: Record<string, [number, number][]> = JSON.parse(text(folder, "truth.json"));
    const log = readLogs(paths);
    const failed = JSON.parse(text(folder, "meta.json")).exit_code !== 0;
    yield { name, corpus, log, failed, truth, evidence: evidenceOf(corpus, log.events, "/tmp/ws") };
  }
}

test.for([
  ["session files", ["session/**/session-*.jsonl"]],
  ["all logs", ["stream.jsonl", "stdout.json", "session/**/*.jsonl"]],
] as const)("%s credit exactly the lines that Gemini CLI sent to the model", ([, logs]) => {
  const total: Comparison = { right: 0, extra: [], missed: [] };
  for (const { name, corpus, log, failed, truth, evidence } of recordings([...logs])) {
    const sent = linesIn(corpus, (path) => truth[path]);
    compare(total, name, corpus, evidence, sent);
    expect.soft([log.gaps, log.cwd, log.finalMessage === ""], name).toEqual([[], "/tmp/ws", failed]);
  }
  if (process.env.FIGURES) console.log(total);
  expect(total).toMatchObject({ extra: [], missed: [] });
  expect(total.right).toBeGreaterThan(1000);
});

test("the stream alone credits no line that was not sent, and a gap covers each that it misses", () => {
  let missed = 0;
  for (const { name, corpus, log, failed, truth, evidence } of recordings(["stream.jsonl"])) {
    const total: Comparison = { right: 0, extra: [], missed: [] };
    const sent = linesIn(corpus, (path) => truth[path]);
    compare(total, name, corpus, evidence, sent);
    const excused = (line: string) => evidence.gaps.some(({ files }) => files?.some((f) => line.includes(f)) ?? true);
    expect.soft([total.extra, total.missed.filter((line) => !excused(line))], name).toEqual([[], []]);
    expect.soft(log.failure !== undefined, name).toBe(failed);
    missed += total.missed.length;
  }
  expect(missed).toBeGreaterThan(1000);
});

test("the public Gemini CLI logs give their expected reads", () => {
  const paths = glob.sync("public-logs/gemini-*.expected.json", { cwd: samples, absolute: true });
  expect(paths).not.toEqual([]);
  for (const path of paths) {
    const { format, toolCalls, filesRead } = JSON.parse(text(path));
    const log = readLogs([path.replace(".expected", "")]);
    expect(log).toMatchObject({ format, toolCalls, gaps: [] });
    const shown = new Set(log.results.filter((result) => !result.isError).map(({ id }) => id));
    const reads = log.calls.filter(({ id, name }) => name === "read_file" && shown.has(id));
    expect(new Set(reads.map(({ input }) => (input as { file_path: string }).file_path))).toEqual(new Set(filesRead));
  }
});
