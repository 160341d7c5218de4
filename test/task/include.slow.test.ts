import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitIn } from "../support/git.ts";
import { project } from "../support/project.ts";
import { shop, shopSpec } from "../support/shop.ts";

const SOURCE = "export function fits(size, limit) {\n  return size <= limit;\n}\n";
const MORE = "export function isAdult(age) {\n  return age >= 18;\n}\n";
const INCLUDE = ["packages/api", "package.json"];

test("a repository past the file limit is refused with a remedy, and a part of it makes a task", async () => {
  const { cli, dir, write, json } = project({ "repo/package.json": "{}\n", "repo/packages/api/fits.js": SOURCE });
  const repo = `${dir}/repo`;
  const commit = (): void => {
    gitIn(repo, "add", ".");
    gitIn(repo, "-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "-qm", "Add a check");
  };
  write({ "repo/packages/web/page.js": SOURCE });
  execFileSync("sh", ["-c", "seq 50001 | xargs touch"], { cwd: `${repo}/packages/web` });
  gitIn(repo, "init");
  commit();
  write({ "repo/packages/api/age.js": MORE, "repo/packages/web/age.js": MORE });
  commit();
  for (const [index, flags] of [[], ["--ref", "HEAD"], ["--pr", "HEAD~1..HEAD"]].entries()) {
    const plant = ["plant", "repo", "--out", `t${index}`, "--count", "1", ...flags];
    expect((await cli(plant)).stderr).toMatch(/past the limit of 50,000 files\. .*"include: .*plant --include/);
    expect((await cli([...plant, ...INCLUDE.flatMap((path) => ["--include", path])])).exitCode).toBe(0);
    const ran = await cli(["run", `t${index}`, "--agent", "thorough", "--sandbox", "none", "--out", `o${index}`]);
    expect(ran.exitCode, ran.stderr).toBe(0);
    const { task } = json(`o${index}/summary.json`).tasks[0];
    const score = json(`o${index}/attempts/${task}/thorough/1/score.json`);
    const { files } = json(`o${index}/attempts/${task}/thorough/1/attempt.json`);
    expect(score.defects).toHaveLength(1);
    const { scope, others } = json(`o${index}/blobs/${files}`);
    const paths = [...scope.map(({ path }: { path: string }) => path), ...others].sort();
    expect(paths).toEqual(["package.json", "packages/api/age.js", "packages/api/fits.js"]);
  }
}, 180_000);

test("plant puts back only fixes to the included part, and says why it passes over the others", async () => {
  const buggy = SOURCE.replace("<=", "<");
  const { cli, dir, write } = project();
  const commit = (files: Record<string, string>, message: string): void => {
    write(files);
    gitIn(`${dir}/repo`, "add", ".");
    gitIn(`${dir}/repo`, "-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "-qm", message);
  };
  gitIn(dir, "init", "repo");
  commit({ "repo/api/fits.js": buggy, "repo/web/fits.js": buggy }, "Start");
  commit({ "repo/api/fits.js": SOURCE }, "Fix a full box being refused");
  commit({ "repo/web/fits.js": SOURCE }, "Fix a full page being refused");
  const { stdout } = await cli(["plant", "repo", "--out", "t", "--fixes", "1", "--include", "api", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    defects: [{ file: "api/fits.js" }],
    fixes: { skipped: [{ subject: "Fix a full page being refused", reason: "no-source" }] },
  });
});

test("a patch task must include the files that its patches change", async () => {
  const { cli, dir, write, read } = project();
  cpSync(join(import.meta.dirname, "../release/v1"), dir, { recursive: true });
  const spec = read("tasks/greet.yaml");
  const validate = (include: string) => {
    write({ "greet/base/docs/a.md": "Notes\n", "tasks/greet.yaml": `${spec}include: ${include}\n` });
    return cli(["validate", "tasks/greet.yaml", "--no-check"]);
  };
  expect((await validate("greet.mjs")).stdout).toContain("1 file");
  expect((await validate("docs")).stderr).toContain('the gold patch changes greet.mjs, which is outside "include"');
});

test.each([
  ["./src/", "4 files"],
  [["src\\cart.js", "/src/tax.js"], "2 files"],
  [["*/{cart,tax,stock}.js"], "3 files"],
  [["!docs", "!src/stock.js"], "3 files"],
  [["src", "scr"], '"scr" is to be included, but matches no file'],
  [["scr"], '"scr" is to be included, but matches no file'],
  [["docs"], 'outside "include"'],
])("include: %j gives %s", async (include, expected) => {
  const { cli } = shop({}, { "shop/docs/a.md": "Notes\n", "tasks/shop.json": shopSpec({ include }) });
  const { stdout, stderr } = await cli(["validate"]);
  expect(stdout + stderr).toContain(expected);
});
