import { join } from "node:path";
import { expect, test } from "vitest";
import type { Job, Sink } from "../../src/agent/adapter.ts";
import { userModule } from "../../src/agent/module.ts";
import { scratch } from "../support/project.ts";

const logs = ["stdout.log"];

test.each([
  ["undefined", { logs }],
  ['{ logs: "a.log", failure: null }', { logs: ["a.log"] }],
  ['{ failure: { cause: "auth", message: "No key" } }', { logs, failure: { cause: "auth", message: "No key" } }],
  ['{ failure: { cause: "weather", message: 7 } }', { logs, failure: { cause: "process", message: "7" } }],
  ['{ failure: new Error("Broke") }', { logs, failure: { cause: "process", message: "Broke" } }],
  ['{ failure: "Broke" }', { logs, failure: { cause: "process", message: "Broke" } }],
])("a module that returns %s gives an outcome that can be stored", async (returned, outcome) => {
  const dir = scratch({ "adapter.mjs": `export default { run: async () => (${returned}) };` });
  const options = { adapter: "module", module: join(dir, "adapter.mjs") };
  const adapter = await userModule({ name: "own", options, env: {} });
  const sink = { pathOf: (name: string) => join(dir, name) } as Sink;
  expect(await adapter.run({} as Job, sink, new AbortController().signal)).toEqual(outcome);
});
