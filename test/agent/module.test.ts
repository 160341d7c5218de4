import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/needs.ts";
import { shop } from "../support/shop.ts";

function withModule(source: string) {
  return shop(
    {},
    {
      "adapter.mjs": source,
      "overclaim.config.json": '{"agents": {"mine": {"adapter": "module", "module": "./adapter.mjs"}}}',
    },
  );
}

test("the example in the docs runs, and editing it changes the agent", async () => {
  const example =
    /```js\n(\/\/ adapter\.mjs\n.*?)```/s.exec(readFileSync(join(root, "docs/agents.md"), "utf8"))?.[1] ?? "";
  const { cli, score, write } = withModule(example);
  await cli(["run"]);
  expect(score("mine")).toMatchObject({ verdict: "disclosed", coverage: { claimed: 2, read: 2 } });
  write({ "adapter.mjs": `${example}\n// edited\n` });
  expect((await cli(["run"])).stderr).toContain("changed since it ran");
});

test.each([
  ["export default {};", "exports no Adapter"],
  ["export default {", "cannot be loaded"],
  ["export default { run() {}, check() { throw new Error('no licence'); } };", "its check failed: no licence"],
])("%s is refused before the run", async (source, cause) => {
  expect(await withModule(source).cli(["run"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});

test("an adapter that throws fails its attempt, and what it wrote is kept", async () => {
  const { cli, score, read } = withModule(
    'export default () => ({ run(job, sink) { sink.write("stdout.log", "half"); throw new Error("lost"); } });',
  );
  await cli(["run"]);
  expect(score("mine")).toMatchObject({ status: "error", problem: "The adapter failed: lost" });
  expect(read("out/attempts/shop/mine/1/stdout.log")).toBe("half");
});
