import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type CheckerOptions, openChecker } from "../../src/task/checker.ts";
import { needProgram } from "../support/needs.ts";
import { type Files, project, scratch } from "../support/project.ts";

const LIMITS = { timeoutSeconds: 200 };
const SLOW = { timeout: 300_000 };

function open(files: Files, options: Omit<CheckerOptions, "root">) {
  const checker = openChecker({ root: scratch(files), ...options });
  onTestFinished(() => checker.close());
  return (edits: Record<string, string | null> = {}) =>
    checker.run(
      Object.entries(edits).map(([path, content]) => ({ path, content })),
      LIMITS,
    );
}

function setEnv(env: Record<string, string>): void {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function listWithTimes(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.map((path) => `${path} ${statSync(join(folder, path)).mtimeMs}`);
}

describe.for(["bwrap", "none"] as const)("with the sandbox %s", (sandbox) => {
  test("Cargo builds a dependency once, and no run sees another's mutant", SLOW, async (context) => {
    needProgram(context, "cargo", "bwrap");
    const cargoHome = scratch({ "config.toml": `[build]\ntarget-dir = "${scratch()}"\n` });
    setEnv({ RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"), CARGO_HOME: cargoHome });
    const before = listWithTimes(cargoHome);
    const main = (n: number) => `fn main() { println!("is {}", ${n} + dep::ONE); }\n`;
    const run = open(
      {
        "Cargo.toml":
          '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\ndep = { path = "dep" }\n',
        "src/main.rs": main(1),
        "dep/Cargo.toml": '[package]\nname = "dep"\nversion = "0.1.0"\n',
        "dep/src/lib.rs": "pub const ONE: i32 = 1;\n",
      },
      { command: "cargo run --offline", sandbox },
    );
    expect((await run()).output).toContain("Compiling dep");
    const results = await Promise.all([run({ "src/main.rs": main(2) }), run({ "src/main.rs": main(3) }), run()]);
    expect(results.map(({ output }) => /is \d/.exec(output)?.[0])).toEqual(["is 3", "is 4", "is 2"]);
    for (const { output } of results) expect(output).not.toContain("Compiling dep");
    expect((await run({ "dep/src/lib.rs": "pub const ONE: i32 = 7;\n" })).output).toContain("is 8");
    expect(listWithTimes(cargoHome)).toEqual(before);
  });

  test("Go finds the user's modules, keeps its builds and runs the tests every time", SLOW, async (context) => {
    needProgram(context, "go", "bwrap", "python3");
    const [module, goMod] = ["example.invalid/dep@v1.0.0", "module example.invalid/dep\n"];
    const versions = "go/pkg/mod/cache/download/example.invalid/dep/@v";
    const home = scratch({ [`${versions}/v1.0.0.mod`]: goMod, ".config/go/env": "GOFLAGS=-mod=mod\n" });
    const source = scratch({ [`${module}/go.mod`]: goMod, [`${module}/dep.go`]: "package dep\nconst One = 1\n" });
    const zip =
      "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z:\n  for f in sys.argv[2:]: z.write(f)";
    execFileSync("python3", ["-c", zip, join(home, versions, "v1.0.0.zip"), `${module}/go.mod`, `${module}/dep.go`], {
      cwd: source,
    });
    setEnv({ HOME: home, GOPATH: "", GOMODCACHE: "", GOENV: "", GOFLAGS: "", XDG_CONFIG_HOME: "" });
    const before = listWithTimes(home);
    const code = (n: number) => `package app\nimport "example.invalid/dep"\nfunc Two() int { return dep.One + ${n} }\n`;
    const run = open(
      {
        "go.mod": "module app\ngo 1.18\nrequire example.invalid/dep v1.0.0\n",
        "app.go": code(1),
        "app_test.go": 'package app\nimport "testing"\nfunc TestTwo(t *testing.T) { if Two() != 2 { t.Fail() } }\n',
      },
      { command: "go build -v ./... && go test -vet=off ./...", sandbox },
    );
    expect(await run()).toMatchObject({ passed: true, output: expect.stringMatching(/^example.invalid\/dep$/m) });
    const [mutant, clean] = await Promise.all([run({ "app.go": code(2) }), run()]);
    expect(mutant.output).toContain("FAIL: TestTwo");
    expect(clean.output).toMatch(/^ok\s+app\s+[\d.]+s$/m);
    expect(clean.output + mutant.output).not.toContain("example.invalid/dep");
    expect(listWithTimes(home)).toEqual(before);
  });
});

const BUILD = "test -e target/built && echo warm || echo cold; mkdir -p target; touch target/built";

test("a build is not used where a file is deleted, or for an agent's code", async () => {
  const files = { "Cargo.toml": "", "a.rs": "", "target/built": "the user's own" };
  const run = open(files, { command: BUILD, sandbox: "none" });
  expect((await run()).output).toBe("cold\n");
  expect((await run({ "a.rs": "new" })).output).toBe("warm\n");
  expect((await run({ "a.rs": null })).output).toBe("cold\n");
  const limited = open(files, { command: BUILD, sandbox: "none", limits: true });
  expect([(await limited()).output, (await limited()).output]).toEqual(["cold\n", "cold\n"]);
});

test("a Maven module that holds an edit is built afresh, and the others are not", async () => {
  const run = open(
    { "a/pom.xml": "", "b/pom.xml": "" },
    { command: `for m in a b; do (cd $m; ${BUILD}); done`, sandbox: "none" },
  );
  await run();
  expect((await run({ "b/B.java": "new" })).output).toBe("warm\ncold\n");
});

test("tests that fail on what they left in the build folder get no cache", async () => {
  const run = open({ "Cargo.toml": "" }, { command: "mkdir -p target && mkdir target/once", sandbox: "none" });
  await run();
  expect((await run({ "a.rs": "harmless" })).passed).toBe(true);
});

test("Gradle gets the wrapper's distribution and a read-only cache, and none of the user's properties", async () => {
  const home = scratch({ "wrapper/dists/gradle-8.5-bin/x/ok": "", "gradle.properties": "password=x" });
  setEnv({ GRADLE_USER_HOME: home });
  const wrapper = "distributionUrl=https\\://example.invalid/gradle-8.5-bin.zip\r\n";
  const run = open(
    { "build.gradle": "", "gradle/wrapper/gradle-wrapper.properties": wrapper },
    { command: 'cd "$GRADLE_USER_HOME" && find . -type f; echo $GRADLE_RO_DEP_CACHE', sandbox: "none" },
  );
  expect((await run()).output).toBe(`./wrapper/dists/gradle-8.5-bin/x/ok\n${home}/caches\n`);
});

test("plant drops a mutant that does not compile, and validate shows its progress", async () => {
  const source = (name: string) => `export function ${name}(a, b) {\n  if (a < b) return run(1);\n}\n`;
  const { cli } = project({ "repo/a.js": source("a"), "repo/b.js": source("b") });
  const command = "grep -q 'a < b' a.js || { echo 'error: could not compile `a`'; exit 1; }; grep -q 'a < b' b.js";
  const { stdout } = await cli(["plant", "repo", "--out", "bench", "--test", command, "--sandbox", "none", "--json"]);
  const { defects, tests } = JSON.parse(stdout);
  expect(defects).toMatchObject([{ file: "b.js" }]);
  expect(tests.uncompiled).toBeGreaterThan(0);
  const { stderr } = await cli(["validate", "bench", "--sandbox", "none"]);
  expect(stderr).toContain(`repo-1: [1/1] ${defects[0].id}: caught (`);
});
