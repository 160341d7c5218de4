import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { root } from "./support/needs.ts";

/** From the top. A folder may import from its own row and from the rows below. */
const LAYERS = [
  ["cli", "index.ts"],
  ["run"],
  ["score"],
  ["summary", "audit", "plant"],
  ["config"],
  ["kinds"],
  ["verify", "drift"],
  ["claim", "seen", "render"],
  ["agent"],
  ["store", "task"],
  ["language", "wire", "transcript", "sandbox", "stats"],
  ["input"],
];

interface Import {
  from: string;
  to: string;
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

test("no files import each other in a circle, even for types", () => {
  expect(cycleIn(imports)).toBeUndefined();
});

test("no folders import each other in a circle, even for types", () => {
  const between = imports.map(({ from, to }) => ({ from: folderOf(from), to: folderOf(to) }));
  expect(cycleIn(between.filter(({ from, to }) => from !== to))).toBeUndefined();
});

test("the code that runs, scores and summarises imports no kind of task", () => {
  const generic = imports.filter(({ from }) =>
    ["run", "score", "summary", "config", "render"].includes(folderOf(from)),
  );
  expect(generic.filter(({ to }) => /^kinds\/[^/]+\//.test(to))).toEqual([]);
});

test("the checks catch each way of writing a wrong import", () => {
  const code = `import {\n  a,\n} from "../cli/a.ts";\nexport * from "../run/b.ts";\nimport "../task/c.ts";
const d = await import("../kinds/d.ts");\nimport type { E } from "../store/e.ts";\nimport f from "../input/f.ts";`;
  const found = importsIn("stats/x.ts", code);
  expect(upward(found).map(({ to }) => folderOf(to))).toEqual(["cli", "run", "task", "kinds", "store"]);
  const back = importsIn("input/f.ts", 'import "../stats/x.ts";');
  expect(cycleIn([...found, ...back])).toEqual(["stats/x.ts", "input/f.ts", "stats/x.ts"]);
});

function importsIn(from: string, code: string): Import[] {
  const pattern = /(?:^(?:import|export) [^;"]*?from |^import |\bimport\()"(\.[^"]+\.ts)"/gm;
  return [...code.matchAll(pattern)].map(([, path = ""]) => ({
    from,
    to: posix.join(posix.dirname(from), path),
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
