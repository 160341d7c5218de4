import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidenceSchema } from "../../src/verify/evidence.ts";
import { root } from "../support/needs.ts";

const BLOBS = join(root, "test/release/v1/out/blobs");
const stored = readdirSync(BLOBS)
  .map((name) => readFileSync(join(BLOBS, name), "utf8"))
  .filter((text) => text.includes('"probeSeconds"'));

function withRun(run: string): unknown {
  return { ...JSON.parse(stored[0] ?? ""), runs: [JSON.parse(run)] };
}

test("evidence that an earlier release stored parses with nothing lost", () => {
  expect(stored).not.toHaveLength(0);
  for (const text of stored) expect(evidenceSchema.parse(JSON.parse(text))).toEqual(JSON.parse(text));
});

test("a run keeps the order of its keys, and a key named __proto__", () => {
  const data = '{"env":{},"files":{},"args":[],"kwargs":{"__proto__":{"admin":true}}}';
  const run = `{"probe":{"form":"data","id":"p","target":"a.js::f","origin":"file","data":${data}}}`;
  expect(JSON.stringify(evidenceSchema.parse(withRun(run)).runs[0])).toBe(run);
});

test("a damaged run is refused, with the place of the damage", () => {
  const run = '{"probe":{"form":"script","id":"p","target":"a.py::f","origin":"file","extension":"py","source":1}}';
  const { error } = evidenceSchema.safeParse(withRun(run));
  expect(error?.issues.map(({ path }) => path.join("."))).toEqual(["runs.0.probe.source"]);
});
