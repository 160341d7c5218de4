import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { removeTree } from "../../src/sandbox/remove.ts";

function scene(files: number): { tree: string; outside: string } {
  const root = mkdtempSync(join(tmpdir(), "remove-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [tree, outside] = [join(root, "tree"), join(root, "outside")];
  for (const dir of [join(tree, "a/b"), outside]) mkdirSync(dir, { recursive: true });
  writeFileSync(join(outside, "kept"), "");
  symlinkSync(outside, join(tree, "a/link"));
  for (let n = 0; n < files; n++) writeFileSync(join(tree, "a/b", `${n}`), "");
  return { tree, outside };
}

test.each([3, 500])("a tree of %i files goes, with its read-only folder, and what it links to stays", async (files) => {
  const { tree, outside } = scene(files);
  chmodSync(join(tree, "a/b"), 0o500);
  await removeTree(tree);
  expect([existsSync(tree), readdirSync(outside)]).toEqual([false, ["kept"]]);
});

test("a link in the tree's place goes, and its target stays", async () => {
  const { tree, outside } = scene(0);
  await removeTree(join(tree, "a/link"));
  expect([readdirSync(join(tree, "a")), readdirSync(outside)]).toEqual([["b"], ["kept"]]);
});

test.runIf(process.platform === "linux")("a file whose name is not UTF-8 goes too", async () => {
  const { tree } = scene(1);
  writeFileSync(Buffer.concat([Buffer.from(`${tree}/`), Buffer.from([0xff])]), "");
  await removeTree(tree);
  expect(existsSync(tree)).toBe(false);
});
