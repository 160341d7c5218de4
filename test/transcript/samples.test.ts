import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { beforeEach, expect, test } from "vitest";
import { needSamples, samples } from "../support/needs.ts";
import { readLogs } from "./logs.ts";

beforeEach(needSamples);

const recordings = join(samples, "recordings/claude-code");
const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

function logsOf(scenario: string) {
  const stream = [join(recordings, scenario, "stream.jsonl")];
  const session = glob.sync("session/*/projects/*/*.jsonl", { cwd: join(recordings, scenario), absolute: true });
  return { stream, session, both: [...session, ...stream] };
}

/** The tool results that the recording's server answered, less the reminders that exist on the wire only. */
function received(scenario: string): Record<string, string> {
  if (scenario === "error-429") return {};
  const rows = readFileSync(join(recordings, scenario, "model-saw.jsonl"), "utf8")
    .split("\n")
    .filter(Boolean);
  return Object.fromEntries(
    rows
      .map((row) => JSON.parse(row))
      .filter((row) => row.call_id)
      .map(({ call_id, content }) => [
        call_id,
        bare(Array.isArray(content) ? content.map((block) => block.text).join("\n") : content),
      ]),
  );
}

const bare = (text: string) => (text.split("<system-reminder>")[0] ?? "").trim();

test.for(["stream", "session", "both"] as const)("recorded %s logs give the results that the model got", (kind) => {
  const scenarios = readdirSync(recordings);
  expect(scenarios.length).toBeGreaterThan(10);
  for (const scenario of scenarios) {
    const log = readLogs(logsOf(scenario)[kind]);
    const results = log.results.filter(({ id }) => !id.startsWith("attachment"));
    const expected = received(scenario);
    expect.soft(Object.fromEntries(results.map(({ id, text }) => [id, bare(text)])), scenario).toEqual(expected);
    expect.soft(results.length, scenario).toBe(Object.keys(expected).length);
    expect.soft(log.gaps, scenario).toEqual([]);
    // A session file does not record that the budget ran out.
    if (kind === "session" && scenario === "max-budget") continue;
    const failed = json(recordings, scenario, "meta.json").exit_code !== 0;
    expect.soft([log.failure !== undefined, log.finalMessage === ""], scenario).toEqual([failed, failed]);
  }
});

test.for(["at-mention", "claude-md-import"])("the session file of %s adds the attached lines", (scenario) => {
  const shown = readLogs(logsOf(scenario).both).shown.join("\n");
  const truth: [string, [number, number][]][] = Object.entries(json(recordings, scenario, "truth.json"));
  const lines = truth.flatMap(([path, ranges]) => {
    const source = readFileSync(join(recordings, "../workspace", path), "utf8").split("\n");
    return ranges.flatMap(([first, last]) => source.slice(first - 1, last));
  });
  expect(lines.length).toBeGreaterThan(0);
  expect(lines.filter((line) => !shown.includes(line))).toEqual([]);
});

test.for(["claude-offsets", "claude-delegating", "claude-progress"])("the public log %s is read in full", (name) => {
  const stated = json(samples, `public-logs/${name}.expected.json`);
  const expected = stated.withSubagents ?? stated;
  const log = readLogs([join(samples, `public-logs/${name}.jsonl`)]);
  expect(log).toMatchObject({ format: stated.format, toolCalls: expected.toolCalls, gaps: [] });
  const printed = log.results.flatMap(({ id, text }) => {
    const call = log.calls.find((candidate) => candidate.id === id && candidate.name === "Read");
    const path = (call?.input as { file_path?: string } | undefined)?.file_path;
    return path ? [...text.matchAll(/^ *(\d+)[→\t]/gm)].map((match) => `${path}:${match[1]}`) : [];
  });
  const reads = Object.entries<[number, number][]>(expected.reads).flatMap(([path, ranges]) =>
    ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => `${path}:${first + i}`)),
  );
  expect(new Set(printed)).toEqual(new Set(reads));
});

test.for([
  ["minimal-v1.0", { toolCalls: 1, gaps: [], usage: { inputTokens: 120, cachedTokens: 40, costUsd: 0.0005 } }],
  ["embedded-subagent-v1.7", { subagents: 1, gaps: [] }],
  ["broken-v1.7-subagent-ref", { subagents: 0, gaps: [{ type: "gap" }] }],
] as const)("the ATIF conformance file %s is read", ([name, expected]) => {
  expect(readLogs([join(samples, `atif/${name}.json`)])).toMatchObject(expected);
});
