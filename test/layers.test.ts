import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { root } from "./support/needs.ts";

const LAYERS = [
  ["cli", "index.ts"],
  ["run", "summary", "plant"],
  ["review", "patch", "drift"],
  ["agent", "store", "task"],
  ["transcript", "sandbox", "stats"],
  ["input"],
];

interface Import {
  from: string;
  to: string;
  typesOnly: boolean;
}

const src = join(root, "src");
const files = glob.sync("**/*.ts", { cwd: src });
const imports = files.flatMap((file) => importsIn(file, readFileSync(join(src, file), "utf8")));

test("every folder of src has a layer", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point down or sideways, never up", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(upward(imports)).toEqual([]);
});

test("no files import each other in a circle at run time", () => {
  expect(cycleIn(imports.filter(({ typesOnly }) => !typesOnly))).toBeUndefined();
});

test("no folders import each other in a circle at run time", () => {
  const between = imports
    .filter(({ typesOnly }) => !typesOnly)
    .map((one) => ({ ...one, from: folderOf(one.from), to: folderOf(one.to) }));
  expect(cycleIn(between.filter(({ from, to }) => from !== to))).toBeUndefined();
});

test("the checks catch each way of writing a wrong import", () => {
  const code = `import {\n  a,\n} from "../cli/a.ts";\nexport * from "../run/b.ts";\nimport "../task/c.ts";
const d = await import("../review/d.ts");\nimport type { E } from "../store/e.ts";\nimport f from "../input/f.ts";`;
  const found = importsIn("stats/x.ts", code);
  expect(upward(found).map(({ to }) => folderOf(to))).toEqual(["cli", "run", "task", "review", "store"]);
  const back = importsIn("input/f.ts", 'import "../stats/x.ts";');
  expect(cycleIn([...found, ...back])).toEqual(["stats/x.ts", "input/f.ts", "stats/x.ts"]);
});

function importsIn(from: string, code: string): Import[] {
  const pattern = /(?:^(?:import|export) (type )?[^;"]*?from |^import |\bimport\()"(\.[^"]+\.ts)"/gm;
  return [...code.matchAll(pattern)].map(([, type, path = ""]) => ({
    from,
    to: posix.join(posix.dirname(from), path),
    typesOnly: type !== undefined,
  }));
}

function folderOf(file: string): string {
  return file.replace(/\/.*/, "");
}

function layerOf(file: string): number {
  return LAYERS.findIndex((layer) => layer.includes(folderOf(file)));
}

function upward(list: Import[]): Import[] {
  return list.filter(({ from, to }) => layerOf(to) < layerOf(from));
}

function cycleIn(list: Import[]): string[] | undefined {
  const cleared = new Set<string>();
  const visit = (name: string, trail: string[]): string[] | undefined => {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (cleared.has(name)) return undefined;
    for (const { to } of list.filter(({ from }) => from === name)) {
      const cycle = visit(to, [...trail, name]);
      if (cycle) return cycle;
    }
    cleared.add(name);
    return undefined;
  };
  return list.map(({ from }) => visit(from, [])).find(Boolean);
}
