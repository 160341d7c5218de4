import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hashOf } from "../../src/input/hash.ts";
import { describeChanges, listContents } from "../../src/task/contents.ts";
import { buildSnapshot } from "../../src/task/fixture.ts";
import { DILIGENT, shop, shopSpec } from "../support/shop.ts";

function snapshotOf(texts: Record<string, string>) {
  const files = Object.entries(texts).map(([path, text]) => ({
    path,
    hash: hashOf(text),
    size: 1,
    executable: false,
    text: true,
  }));
  return buildSnapshot("/", files);
}

test("run, gate and compare name what changed in a task, and accept results that have no list", async () => {
  const { run, cli, write, read, json, dir } = shop({ good: DILIGENT }, { "shop/old.md": "a", "shop/notes.md": "a" });
  await run();
  const { contents: _contents, ...released } = json("out/summary.json");
  write({ "baseline.json": read("out/summary.json"), "released.json": JSON.stringify(released) });
  expect((await cli(["gate", "--baseline", "released.json"])).exitCode).toBe(0);

  rmSync(join(dir, "shop/old.md"));
  write({ "shop/new.md": "a", "shop/notes.md": "b", "tasks/shop.json": shopSpec({ prompt: "Look again." }) });
  const changes = "Changed in the task: prompt. Files added: new.md. Files removed: old.md. Files changed: notes.md.";
  expect((await run()).stderr).toContain(changes);
  await run("--out", "next");
  for (const baseline of ["baseline.json", "out"]) {
    expect((await cli(["gate", "next", "--baseline", baseline])).stdout).toContain(changes);
  }
  expect((await cli(["compare", "out", "next"])).stderr).toContain(changes);
  const gate = await cli(["gate", "next", "--baseline", "released.json"]);
  expect([gate.exitCode, gate.stdout]).toEqual([1, expect.stringContaining("The files cannot be named")]);
}, 120_000);

test("a new edit changes the defects, and a new keyword or order does not", () => {
  const [a, b] = ["a", "b"].map((find) => ({ file: "a.js", find, replace: "x" }));
  const list = (defects: unknown[], scope?: string[]) => listContents({ defects, scope }, snapshotOf({}));
  expect(describeChanges(list([a, b]), list([a]))).toBe("Changed in the task: defects");
  expect(describeChanges(list([a, b]), list([b, { ...a, keywords: ["k"] }], ["src"]))).toBe(
    "Changed in the task: scope",
  );
});

test("a file that changed only in a pull request's base is named", () => {
  const list = (text: string) =>
    listContents(
      {},
      { ...snapshotOf({ a: "1", b: "1" }), change: { base: snapshotOf({ a: text, b: "1" }), message: "Title" } },
    );
  expect(describeChanges(list("2"), list("3"))).toBe("Files changed: a");
});

test("a long list is small, and only ten of its changes are named", () => {
  const paths = Array.from({ length: 5000 }, (_, at) => `src/part${at % 50}/file${at}.js`);
  const list = (suffix: string) =>
    listContents({}, snapshotOf(Object.fromEntries(paths.map((path, at) => [path, at < 12 ? path + suffix : path]))));
  expect(list("").files.length).toBeLessThan(40_000);
  expect(describeChanges(list(""), list("!"))).toMatch(/^Files changed: (?:[^,]+, ){9}[^,]+ and 2 more$/);
});
