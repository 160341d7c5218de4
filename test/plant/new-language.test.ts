import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { LANGUAGES, listPlantableLanguages } from "../../src/language/index.ts";
import { javascript } from "../../src/language/javascript.ts";
import type { Language } from "../../src/language/language.ts";
import { plant } from "../../src/plant/plant.ts";
import { findTargets } from "../../src/verify/targets/index.ts";

/** It borrows JavaScript's grammar, has a slip of its own, and cannot be verified. */
const toy: Language = {
  name: "Toy",
  extensions: { ".toy": "JavaScript" },
  files: { buildOutput: [], settings: /^make\.toy$/ },
  syntax: { ...javascript.syntax, isExempt: (node) => node.text().startsWith("function inlineTest") },
  idioms: { ...javascript.idioms, functionPairs: [["head", "tail"]] },
  slips: [
    {
      name: "dropped-unlock",
      kinds: ["call_expression"],
      make: (node) =>
        node.text() === "unlock()"
          ? { replace: "", why: "The lock is never released.", keywords: ["deadlock"] }
          : undefined,
    },
  ],
  breaksBuild: (_, node) => node.text().includes("rigid"),
};
LANGUAGES.push(toy);

const folder = mkdtempSync(join(tmpdir(), "overclaim-toy-"));
afterAll(() => rmSync(folder, { recursive: true }));

function plantIn(name: string, files: Record<string, string>) {
  const repo = join(folder, name);
  mkdirSync(repo);
  for (const [path, text] of Object.entries(files)) writeFileSync(join(repo, path), text);
  return plant({ repo, out: join(folder, `${name}-task`), count: 10, seed: 1, scope: [] });
}

test("a language in the table gets the general operators and its own slips, within its own limits", async () => {
  const { defects } = await plantIn("repo", {
    "a.toy": "function f(n) {\n  return n < 1000;\n}\n",
    "b.toy": "function f(list) {\n  return head(list);\n}\n",
    "c.toy": "function f() {\n  lock();\n  unlock();\n  done();\n}\n",
    "exempt.toy": "function inlineTest(n) {\n  return n < 1000;\n}\n",
    "typed.toy": "function f(rigid) {\n  return rigid < 1000;\n}\n",
    "make.toy": "function f(n) {\n  return n < 1000;\n}\n",
  });
  expect(defects.map(({ id, replace }) => [id, replace])).toEqual([
    ["boundary-a-2", "n <= 1000"],
    ["wrong-function-b-2", "tail(list)"],
    ["dropped-unlock-c-2", "lock();\n  done();"],
  ]);
});

test("plant's messages name it", async () => {
  expect(listPlantableLanguages()).toMatch(/^JavaScript, TypeScript, Python.* or Toy$/);
  await expect(plantIn("prose", { "notes.md": "Nothing to run.\n" })).rejects.toThrow("or Toy source");
});

test("verify leaves it uncovered, and names only the languages that it can run", async () => {
  const after = [{ path: "a.toy", content: "function f(n) {}\n" }];
  expect(await findTargets({ root: folder, files: ["a.toy"], before: [], after })).toEqual({
    targets: [],
    uncovered: [{ file: "a.toy", lines: [[1, 1]], why: "not Python, JavaScript or TypeScript" }],
  });
});
