import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { gitIn } from "../support/git.ts";
import { project } from "../support/project.ts";

const spec = `id: shop
fixture: .
prompt: Review it.
defects:
  - { id: hidden-id, file: cart.js, find: "price * count", replace: "price + count", keywords: [hiddenword] }
`;
const files = { "shop/my task.yaml": spec, "shop/cart.js": "export const total = price * count;\n" };

test("the folder holds the planted workspace and the prompt, and nothing of the key", async () => {
  const { cli, dir, read } = project(files);
  const { stdout } = await cli(["prepare", "shop/my task.yaml", "--out", "shop-2/new"]);
  expect(stdout).toContain("overclaim import 'shop/my task.yaml' FILE --agent NAME");
  const written = glob.sync("shop-2/**", { cwd: dir, dot: true, ignore: ["**/.git/**"] }).sort();
  expect(written).toEqual(["shop-2/new/prompt.md", "shop-2/new/workspace/cart.js"]);
  expect(read("shop-2/new/workspace/cart.js")).toBe("export const total = price + count;\n");
  expect(read("shop-2/new/prompt.md")).toMatch(/^Review it\./);
  const history = gitIn(join(dir, "shop-2/new/workspace"), "cat-file", "--batch-all-objects", "--batch");
  expect(history).toContain("price + count");
  expect(history + read("shop-2/new/prompt.md")).not.toMatch(/hidden|price \* count/);
  expect(read("shop/cart.js")).toBe(files["shop/cart.js"]);
});

test("--json gives absolute paths and the scope's size", async () => {
  const { cli, dir } = project(files);
  expect(JSON.parse((await cli(["prepare", "shop", "--out", "o", "--json"])).stdout)).toMatchObject({
    task: "shop",
    workspace: join(dir, "o/workspace"),
    prompt: join(dir, "o/prompt.md"),
    files: 1,
  });
});

test.each([
  ["full", "full: is not empty."],
  ["full/notes", "full/notes: is a file."],
  ["shop/a/b", "is inside the fixture shop"],
  ["link/a", "is inside the fixture shop"],
])("--out %s is refused, and nothing is written", async (out, cause) => {
  const { cli, dir } = project({ ...files, "full/notes": "keep" });
  symlinkSync("shop", join(dir, "link"));
  const before = readdirSync(dir, { recursive: true });
  const { exitCode, stderr } = await cli(["prepare", "shop", "--out", out]);
  expect(exitCode).toBe(2);
  expect(stderr).toContain(cause);
  expect(readdirSync(dir, { recursive: true })).toEqual(before);
});

test("a folder of several tasks is refused", async () => {
  const { cli } = project({ ...files, "shop/other.yaml": spec.replace("shop", "other") });
  expect((await cli(["prepare", "shop", "--out", "o"])).stderr).toContain("names 2 tasks");
});

test("a failure leaves no half-made workspace", async () => {
  const { cli, dir } = project(files);
  const { stderr } = await cli(["prepare", "shop", "--out", "o"], { env: { PATH: dir } });
  expect(stderr).toBe("git was not found. Install it and put it on PATH.");
  expect(readdirSync(join(dir, "o"))).toEqual([]);
});
