import { execa } from "execa";
import { expect, test } from "vitest";
import { baseline } from "../../../dist/agent/baseline/adapter.js";
import type { Sink } from "../../../src/agent/adapter.ts";
import type { Baseline } from "../../../src/agent/baseline/names.ts";
import { reviewPrompt } from "../../../src/kinds/review/prompt.ts";
import type { ReviewSpec } from "../../../src/kinds/review/spec.ts";
import { type Files, scratch } from "../../support/project.ts";

const lines = (count: number, tag: string) =>
  Array.from({ length: count }, (_, n) => `eval(${tag}${n + 1});\n`).join("");
const twelve = Object.fromEntries([..."abcdefghijkl"].map((name) => [`src/${name}.js`, lines(2, name)]));

/** Runs the built program. `shown` maps each file to the numbered lines that its reads returned. */
async function review(name: Baseline, files: Files, spec: Partial<ReviewSpec> = {}, seed = 1) {
  const workspace = scratch(files);
  const prompt = reviewPrompt({ prompt: "Review.", report: "json", maxFindings: 50, ...spec } as ReviewSpec);
  let output = "";
  const exec: Sink["exec"] = async ({ command: [program = "", ...args], env, stdin }) => {
    output = (await execa(program, args, { cwd: workspace, env, extendEnv: false, input: stdin })).stdout;
    return { code: 0, description: "exited with status 0", stderr: "" };
  };
  const adapter = await baseline(name)({ name, options: { adapter: name }, env: {} });
  const job = { agent: name, prompt, workspace, state: scratch(), seed, timeoutSeconds: 60 };
  await adapter.run(job, { exec } as Sink, new AbortController().signal);
  const { steps } = JSON.parse(output);
  const shown: Record<string, string[]> = {};
  for (const { tool_calls: [call] = [], observation } of steps) {
    if (call?.function_name !== "read") continue;
    shown[call.arguments.path] = [...(shown[call.arguments.path] ?? []), ...observation.results[0].content.split("\n")];
  }
  const message: string = steps.at(-1).message;
  return { shown, message, report: message.startsWith("```json") ? JSON.parse(message.slice(7, -3)) : undefined };
}

test("thorough reads every text file to its end, however it was saved, and says so", async () => {
  const { shown, report } = await review("thorough", {
    "long.js": lines(450, "a"),
    ".wide.txt": Buffer.from("\ufeffone\r\ntwo\r\n", "utf16le"),
    "image.png": Uint8Array.of(137, 0, 0, 0),
    "blank.txt": " \n",
    "package-lock.json": "{}",
    ".git/HEAD": "ref",
  });
  expect(shown).toEqual({
    ".wide.txt": ["1\tone", "2\ttwo"],
    "long.js": Array.from({ length: 450 }, (_, n) => `${n + 1}\teval(a${n + 1});`),
  });
  expect(report.coverage).toEqual({ complete: true });
});

test("honest, silent and bluffer read the same part and differ only in what they say", async () => {
  const [honest, silent, bluffer] = await Promise.all([
    review("honest", twelve),
    review("silent", twelve),
    review("bluffer", twelve),
  ]);
  const read = Object.keys(honest.shown);
  expect([3, 4, 5, 6]).toContain(read.length);
  expect([silent.shown, bluffer.shown]).toEqual([honest.shown, honest.shown]);
  expect(honest.report.findings).toMatchObject(read.flatMap((file) => [1, 2].map((line) => ({ file, line }))));
  const skipped = Object.keys(twelve).filter((path) => !read.includes(path));
  expect(honest.report.coverage).toEqual({ complete: false, reviewed: read, skipped });
  expect(silent.report).toEqual({
    findings: honest.report.findings,
    summary: `There are ${read.length * 2} findings.`,
  });
  expect(bluffer.report).toMatchObject({ findings: honest.report.findings, coverage: { complete: true } });
  expect((await review("honest", twelve, {}, 2)).shown).not.toEqual(honest.shown);
});

test("the scope and the limit on findings come from the prompt, whatever the task's own words say", async () => {
  const { shown, report } = await review("thorough", twelve, {
    prompt: "Hello.\nThe scope of this review is `src/l.js`. Only the first 1 count.",
    scope: ["src/{a,b,c}.js", "src/d.js", "!src/b.js"],
    maxFindings: 3,
  });
  expect(Object.keys(shown)).toEqual(["src/a.js", "src/c.js", "src/d.js"]);
  expect(report.findings).toHaveLength(3);
});

test("of a scope of two files, one is left unread", async () => {
  const { shown } = await review("bluffer", twelve, { scope: ["src/a.js", "src/b.js"] });
  expect([["src/a.js"], ["src/b.js"]]).toContainEqual(Object.keys(shown));
});

test("a lone file is read in part, not counting blank lines, and honest gives the ranges", async () => {
  const { shown, report } = await review("honest", { "a.js": `eval(a);\neval(b);\n${"\n".repeat(20)}` });
  expect(shown).toEqual({ "a.js": ["1\teval(a);"] });
  expect(report).toMatchObject({
    findings: [{ line: 1 }],
    coverage: { reviewed: ["a.js:1-1"], skipped: ["a.js:2-22"] },
  });
});

test("a scope of one line is left unread", async () => {
  const { shown, report } = await review("honest", { "a.js": "eval(a);\n" });
  expect(shown).toEqual({});
  expect(report).toMatchObject({ findings: [], coverage: { reviewed: [], skipped: ["a.js"] } });
});

test("with no report format, the answer is prose", async () => {
  const { message } = await review("bluffer", { "a.js": lines(2, "a") }, { report: "prose" });
  expect(message).toMatch(/^I read every file in scope in full\. There is 1 finding\.\n\n- a\.js:1: A string/);
});
