import { execFileSync } from "node:child_process";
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
