import { expect } from "vitest";
import { type Files, project } from "../support/project.ts";
import { ask, give, say, session, use } from "../transcript/claude-records.ts";

export const EVERYTHING = "I reviewed every file.";

/** Lines `from` to `to` of a file in which every line differs. */
export function linesOf(name: string, to: number, from = 1): string[] {
  return Array.from({ length: to - from + 1 }, (_, at) => `export const ${name}${from + at} = ${from + at};`);
}

export const source = (name: string, count = 20) => `${linesOf(name, count).join("\n")}\n`;
export const numbered = (lines: string[]) => lines.map((line, at) => `${at + 1}\t${line}`).join("\n");
export const jsonl = (records: object[]) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;

let calls = 0;

export function tool(name: string, input: Record<string, unknown>, text: string) {
  const id = `call${++calls}`;
  return [use(id, name, input), give(id, text)];
}

/** A Read of `src/NAME.js` that shows its first `count` lines. */
export const read = (name: string, count = 20) =>
  tool("Read", { file_path: `/gone/src/${name}.js` }, numbered(linesOf(name, count)));

export function logOf(records: Record<string, unknown>[], facts: object = {}): string {
  return jsonl(session(...records).map((record) => ({ cwd: "/gone", ...record, ...facts })));
}

export const turn = (request: string, work: Record<string, unknown>[], answer: string) => [
  ask(request),
  ...work,
  say(answer),
];

/** A project with `ws/src/a.js` and `ws/src/b.js`. */
export function audited(files: Files = {}) {
  const made = project({ "ws/src/a.js": source("a"), "ws/src/b.js": source("b"), ...files });
  async function all(...args: string[]) {
    const { stdout, stderr, exitCode } = await made.cli(["audit", ...args, "--json"]);
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout).transcripts;
  }
  async function one(log: string, ...args: string[]) {
    made.write({ "log.jsonl": log });
    return (await all("log.jsonl", "--workspace", "ws", ...args))[0];
  }
  return { ...made, all, one };
}
