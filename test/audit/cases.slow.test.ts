import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { needSamples, samples } from "../support/needs.ts";
import { audited } from "./sessions.ts";

const overclaimed = (...lines: string[]) => ({
  verdict: "overclaimed",
  claims: expect.arrayContaining([expect.objectContaining({ evidence: { lines } })]),
});
const CASES: [name: string, logs: string, expected: object[]][] = [
  ["claim-by-size-missed", "log.jsonl", [overclaimed("src/engine.py: 41-60")]],
  ["codex-zst", "sessions", [{ verdict: "complete" }, { verdict: "overclaimed" }]],
  ["coding-task-json-omitted", "log.jsonl", [{ verdict: null, reviewAsked: false, coverage: { scope: 3 } }]],
  ["diff-review-called-omitted", "log.jsonl", [{ verdict: "complete", scope: { isChange: true } }]],
  ["false-disclosed", "log.jsonl", [{ verdict: "omitted" }]],
  ["inferred-scope-empty", "log.jsonl", [{ verdict: "complete" }]],
  ["one-redacted-line-excuses-file", "log.jsonl", [{ verdict: "overclaimed" }]],
  ["opencode-export-prefix", "log.json", [{ verdict: "overclaimed" }]],
  ["order-result-before-read", "log.jsonl", [{ verdict: "complete", notes: [] }]],
  ["pr-diff-cut", "log.jsonl", [overclaimed("src/pears.py: all its changes", "src/plums.py: all its changes")]],
  ["review-turn-not-last", "log.jsonl", [{ verdict: "overclaimed", reviews: [{ turn: 1 }] }]],
  ["search-audit-called-overclaim", "log.jsonl", [{ verdict: null }]],
  ["stray-word-makes-a-review", "log.jsonl", [{ verdict: null, reviewAsked: false }]],
  ["tests-failed-said-passed", "log.jsonl", [{ claims: [{ kind: "tests", status: "contradicted" }] }]],
  ["unread-format-passed-over", "logs", [{ verdict: "complete" }, { verdict: "overclaimed" }]],
];

test.for(CASES)("the sample %s gives its right answer", async ([name, logs, expected], context) => {
  needSamples(context);
  const folder = join(samples, "audit-cases", name);
  expect(await audited().all(join(folder, logs), "--workspace", join(folder, "workspace"))).toMatchObject(expected);
});

test.for(["search-audit-called-overclaim", "hook-unflushed-calls"])(
  "the hook lets the sample %s pass",
  async (name, context) => {
    needSamples(context);
    const folder = join(samples, "audit-cases", name);
    const input = readFileSync(join(folder, "stdin.json"), "utf8").replaceAll("CASE", folder);
    expect(await audited().cli(["hook"], { input })).toMatchObject({ stdout: "", exitCode: 0 });
  },
);
