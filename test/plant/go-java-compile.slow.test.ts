import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { go } from "../../src/language/go.ts";
import { java } from "../../src/language/java.ts";
import { operatorsFor } from "../../src/plant/operators.ts";
import type { Site } from "../../src/plant/sites.ts";
import { seededRandom, shuffled } from "../../src/stats/random.ts";
import { applySites, listSites } from "../support/mutants.ts";
import { needProgram } from "../support/needs.ts";
import { project } from "../support/project.ts";

const readProgram = (name: string): string => readFileSync(join(import.meta.dirname, "programs", name), "utf8");

/** Each mutant alone, and then random sets of as many as fit into the file together. */
function combine(text: string, sites: Site[]): string[] {
  const overlap = (a: Site, b: Site): boolean => a.start < b.start + b.find.length && b.start < a.start + a.find.length;
  const random = seededRandom(1);
  const sets = Array.from({ length: 30 }, () => {
    const set: Site[] = [];
    for (const site of shuffled(sites, random)) if (!set.some((other) => overlap(site, other))) set.push(site);
    return set;
  });
  return [...sites.map((site) => [site]), ...sets].map((set) => applySites(text, set));
}

/** Writes the files to a new folder, and runs a compiler there. None of the code is run. */
function compile(files: Record<string, string>, command: string, args: string[]) {
  const { dir } = project({});
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  const env = { PATH: process.env.PATH, HOME: dir, GOPROXY: "off", GOTOOLCHAIN: "local", CGO_ENABLED: "0" };
  return execa(command, args, { cwd: dir, env, extendEnv: false, reject: false });
}

test.for([
  [go, "stock.go"],
  [java, "Stock.java"],
] as const)("the sample program has a site for every operator of its language: %#", async ([language, name]) => {
  const used = new Set((await listSites(name, readProgram(name))).map(({ operator }) => operator));
  const unused = operatorsFor(language).filter((operator) => !used.has(operator.name));
  expect(unused.map((operator) => operator.name)).toEqual(["dropped-await"]);
});

test("Go's mutants compile and pass the vet of go test, alone and together", { timeout: 600_000 }, async (context) => {
  needProgram(context, "go");
  const text = readProgram("stock.go");
  const mutants = combine(text, await listSites("stock.go", text));
  const files = {
    ...Object.fromEntries(mutants.map((mutant, n) => [`m${n}/stock.go`, mutant])),
    "go.mod": "module stock\n\ngo 1.18\n",
    "suspect/stock.go": text.replace("== 13 ||", "== 13 &&"),
    "unused/stock.go": text.replace('errors.New("negative count")', "nil"),
  };
  const { stderr } = await compile(files, "go", ["test", "./..."]);
  expect([...new Set(stderr.match(/\w+(?=\/stock\.go:)/g))].sort()).toEqual(["suspect", "unused"]);
});

test("Java's mutants compile, alone and together", { timeout: 300_000 }, async (context) => {
  needProgram(context, "javac");
  const text = readProgram("Stock.java");
  const mutants = combine(text, await listSites("Stock.java", text));
  const files = {
    ...Object.fromEntries(mutants.map((mutant, n) => [`m${n}/Stock.java`, `package m${n};\n${mutant}`])),
    "unset/Stock.java": `package unset;\n${text.replace("known &&", "known ||")}`,
  };
  const { stderr } = await compile(files, "javac", ["-XDshould-stop.ifError=FLOW", ...Object.keys(files)]);
  expect(stderr.match(/\w+(?=\/Stock\.java:)/g)).toEqual(["unset"]);
});

test("tests get no defect, build output is hidden, and a package named target is reviewed", async () => {
  const [goText, javaText] = [readProgram("stock.go"), readProgram("Stock.java")];
  const { cli, read } = project({
    "repo/stock.go": goText,
    "repo/stock_test.go": goText,
    "repo/app/src/main/java/aop/target/Stock.java": javaText,
    "repo/app/src/test/java/Stock.java": javaText,
    "repo/app/src/integrationTest/java/Stock.java": javaText,
    "repo/app/target/generated-sources/Stock.java": javaText,
    "repo/Stock.class": "\0",
  });
  await cli(["plant", "repo", "--out", "bench"]);
  const { defects, hidden } = parse(read("bench/task.yaml"));
  expect(new Set(defects.map(({ file }: { file: string }) => file))).toEqual(
    new Set(["stock.go", "app/src/main/java/aop/target/Stock.java"]),
  );
  expect(hidden).toEqual(["**/*.class", expect.stringMatching(/^\*\*\/target\/.*generated/)]);
  expect(await cli(["validate", "bench"])).toMatchObject({ exitCode: 0 });
});
