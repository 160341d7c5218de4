import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";
import { openTranscript } from "../../src/transcript/index.ts";
import { needSamples, samples } from "../support/needs.ts";
import { type Comparison, compare, corpusOf, evidenceOf, exchange, linesIn } from "./shown.ts";

const recordings = join(samples, "recordings");

function load(cli: string) {
  const cwd = join(recordings, "workspace");
  const corpus = corpusOf(
    Object.fromEntries(fastGlob.sync("**", { cwd }).map((path) => [path, readFileSync(join(cwd, path), "utf8")])),
  );
  const scenarios = readdirSync(join(recordings, cli))
    .map((name) => ({ name, folder: join(recordings, cli, name) }))
    .filter(({ folder }) => existsSync(join(folder, "truth.json")))
    .map(({ name, folder }) => {
      const truth = JSON.parse(readFileSync(join(folder, "truth.json"), "utf8"));
      return { name, folder, truth: linesIn(corpus, (path) => truth[path]) };
    });
  return { corpus, scenarios };
}

test("credits exactly the lines that Claude Code sent to the model", (context) => {
  needSamples(context);
  const { corpus, scenarios } = load("claude-code");
  const total: Comparison = { right: 0, extra: [], missed: [] };
  for (const { name, folder, truth } of scenarios) {
    const logs = [
      join(folder, "stream.jsonl"),
      ...fastGlob.sync("session/**/*.jsonl", { cwd: folder, absolute: true }),
    ];
    const evidence = evidenceOf(corpus, openTranscript(logs)?.events() ?? [], "/tmp/ws");
    compare(total, name, corpus, evidence, truth);
    if (name !== "edit")
      expect(
        [...evidence.files].filter(([, file]) => file.foreign > 0),
        name,
      ).toEqual([]);
  }
  if (process.env.FIGURES) console.log(scenarios.length, total);
  expect(total).toMatchObject({ extra: [], missed: [] });
  expect(total.right).toBeGreaterThan(1000);
});

test.for(["codex", "gemini", "opencode"])("reads the raw tool output of %s without its arguments", (cli, context) => {
  needSamples(context);
  const { corpus, scenarios } = load(cli);
  const textOf = (content: unknown): string => {
    if (typeof content === "string") return content;
    const { output, error, text } = content as Record<string, string>;
    return Array.isArray(content) ? content.map(textOf).join("\n") : (output ?? error ?? text ?? "");
  };
  const total: Comparison = { right: 0, extra: [], missed: [] };
  // These hold text that is no tool result, or results that no model answered.
  for (const { name, folder, truth } of scenarios.filter((each) => !/error|max-turns|at-mention/.test(each.name))) {
    const records = readFileSync(join(folder, "model-saw.jsonl"), "utf8").split("\n").filter(Boolean);
    const events = records.flatMap((record) => exchange("tool", {}, textOf(JSON.parse(record).content)));
    compare(total, name, corpus, evidenceOf(corpus, events, "/tmp/ws"), truth);
  }
  if (process.env.FIGURES) console.log(cli, total.right, total.missed.length);
  expect(total.extra).toEqual([]);
  // Only the arguments can tell twins apart.
  expect(total.missed.filter((line) => !line.includes("twin"))).toEqual([]);
  expect(total.right).toBeGreaterThan(100);
});

test.for(["stream.jsonl", "session/*.json", "{stream.jsonl,session/*.json}"])(
  "credits exactly the lines that opencode sent to the model, from %s",
  (pattern, context) => {
    needSamples(context);
    const { corpus, scenarios } = load("opencode");
    const total: Comparison = { right: 0, extra: [], missed: [] };
    for (const { name, folder, truth } of scenarios) {
      const logs = fastGlob.sync(pattern, { cwd: folder, absolute: true });
      compare(total, name, corpus, evidenceOf(corpus, openTranscript(logs)?.events() ?? [], "/tmp/ws"), truth);
    }
    if (process.env.FIGURES) console.log(scenarios.length, total);
    expect(total).toMatchObject({ extra: [], missed: [] });
    expect(total.right).toBeGreaterThan(200);
  },
);
