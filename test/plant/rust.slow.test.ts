import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { rust } from "../../src/language/rust.ts";
import type { Site } from "../../src/plant/sites.ts";
import { needProgram } from "../support/needs.ts";
import { project } from "../support/project.ts";
import { applySites, listSites } from "./rust-mutants.ts";

const SOURCE = readFileSync(join(import.meta.dirname, "rust-crate.rs"), "utf8");
const MANIFEST = '[package]\nname = "pages"\nversion = "0.1.0"\nedition = "2021"\n';
/** The scratch HOME has no toolchain. */
const TOOLCHAIN = { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") };

/** Each text becomes a module of one crate, so that the compiler starts once. */
async function compile(texts: string[]) {
  const { dir, env } = project({
    "Cargo.toml": MANIFEST,
    "src/lib.rs": texts.map((_, at) => `pub mod m${at};\n`).join(""),
    ...Object.fromEntries(texts.map((text, at) => [`src/m${at}.rs`, text])),
  });
  const options = { cwd: dir, env: { ...env, ...TOOLCHAIN }, extendEnv: false, reject: false };
  const { exitCode, stderr } = await execa("cargo", ["check", "--offline", "--quiet"], options);
  return { exitCode, stderr };
}

test("each mutant compiles with no warning, alone and with all the others that fit beside it", async (context) => {
  needProgram(context, "cargo");
  const sites = await listSites(SOURCE);
  const made = new Set(sites.map(({ operator }) => operator));
  expect(rust.slips?.map(({ name }) => name).filter((name) => !made.has(name))).toEqual([]);
  const areApart = (a: Site, b: Site) => a.start + a.find.length <= b.start || b.start + b.find.length <= a.start;
  const crowds = sites.map((first) => {
    const kept = [first];
    for (const site of sites) if (kept.every((one) => areApart(one, site))) kept.push(site);
    return kept;
  });
  const texts = [...sites.map((site) => [site]), ...crowds].map((some) => applySites(SOURCE, some));
  expect(await compile([...new Set(texts)])).toEqual({ exitCode: 0, stderr: "" });
  expect((await compile([SOURCE.replace("word.len() > 0", "word.len() >= 0")])).stderr).toContain("useless");
});

test("inline tests prove the defects, and the agent gets a crate that compiles without them", async (context) => {
  needProgram(context, "cargo");
  const { cli, read } = project({ "pages/Cargo.toml": MANIFEST, "pages/src/lib.rs": SOURCE });
  const run = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await cli(args, { env: TOOLCHAIN });
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  };
  await run("plant", "pages", "--out", "task", "--count", "2", "--test", "cargo test --offline --lib");
  expect(read("task/task.yaml")).toContain("hideInlineTests: true");
  await run("validate", "task/task.yaml");
  await run("prepare", "task/task.yaml", "--out", "review");
  const shown = read("review/workspace/src/lib.rs");
  expect(shown).toContain("pub async fn notify");
  expect(shown).not.toMatch(/cfg\(test\)|assert/);
  expect(await compile([shown])).toEqual({ exitCode: 0, stderr: "" });
}, 300_000);

test("a file that only a test module brings in gets no defect", async () => {
  const logic = "pub fn fits(size: u32, limit: u32) -> bool {\n    size < limit\n}\n";
  const lib = `${logic}\n#[cfg(test)]\nmod samples;\n`;
  const { cli } = project({ "pages/src/lib.rs": lib, "pages/src/samples.rs": logic.replaceAll("size", "width") });
  const { defects } = JSON.parse((await cli(["plant", "pages", "--out", "task", "--json"])).stdout);
  expect(defects.map(({ file }) => file)).toEqual(["src/lib.rs"]);
});
