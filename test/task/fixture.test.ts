import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readContent, readFixture } from "../../src/task/fixture.ts";
import { gitIn } from "../support/git.ts";
import { scratch, writeFiles } from "../support/project.ts";

async function pathsIn(root: string, exclude: string[] = []): Promise<string[]> {
  return (await readFixture(root, exclude)).files.map((file) => file.path);
}

test("outside a repository, nested .gitignore files leave out what git would", async () => {
  const names = [
    "a.log",
    "keep.log",
    "A.LOG",
    "build/x",
    "top",
    "p/top",
    "p/build/x",
    "p/q/x.tmp",
    "p/gen/x",
    "p/q/gen/x",
  ];
  const dir = scratch({
    ...Object.fromEntries([...names, "[id]/no", "[id]/yes", "i/no"].map((name) => [name, "x"])),
    ".gitignore": "*.log\r\n!keep.log\r\nbuild/\r\n/top\r\n",
    "p/.gitignore": "# note\n!build/\n*.tmp\n/gen\n",
    "[id]/.gitignore": "no\n",
  });
  const paths = await pathsIn(dir);
  gitIn(dir, "init");
  expect(paths).toEqual(gitIn(dir, "ls-files", "-o", "--exclude-standard").trim().split("\n"));
  expect(paths).toContain("p/build/x");
});

test("a tracked file stays although it is ignored, and no history does at any depth", async () => {
  const dir = scratch({ ".gitignore": "dist\n", "dist/kept.js": "x", "dist/built.js": "x", "sub/a": "x" });
  gitIn(dir, "init");
  gitIn(dir, "add", "-f", "dist/kept.js");
  gitIn(join(dir, "sub"), "init");
  expect(await pathsIn(dir)).toEqual([".gitignore", "dist/kept.js", "sub/a"]);
});

test("an outer repository's rules apply, unless they ignore the fixture itself", async () => {
  const folders = ["app", "vendor/lib", "node_modules/lib"];
  const files = folders.flatMap((folder) => [`${folder}/a.js`, `${folder}/.env`]).map((path) => [path, "x"]);
  const dir = scratch({ ".gitignore": ".env\nvendor/\n", ...Object.fromEntries(files) });
  gitIn(dir, "init");
  const found = await Promise.all(folders.map((folder) => pathsIn(join(dir, folder))));
  expect(found).toEqual([["a.js"], [".env", "a.js"], [".env", "a.js"]]);
});

test("specs, their backups, configs and output folders stay out, and data that resembles them stays in", async () => {
  const spec = "id: a\nfixture: .\nprompt: p\ndefects: []\n";
  const dir = scratch({
    "tasks/a.yaml": spec,
    "tasks/a.yaml.bak": spec,
    "tasks/broken.yml": `${spec}  oops: [`,
    "tasks/wide.json": Buffer.from('\uFEFF{"fixture": ".", "defects": []}', "utf16le"),
    "overclaim.config.yaml": "agents: {}",
    "old/run.json": '{"formatVersion": 1, "rerunning": false, "plan": []}',
    "old/blobs/k": "x",
    "new/x": "x",
    "data/run.json": "{}",
    "data/match.json": '{"id": 1, "fixture": "home"}',
  });
  expect(await pathsIn(dir, [join(dir, "new")])).toEqual(["data/match.json", "data/run.json"]);
});

test("only links to what the agent gets are kept, made relative, and special files are not", async () => {
  const dir = scratch({ "fx/src/a": "x", "fx/.gitignore": "hidden", "fx/hidden": "x", outside: "x" });
  const links = {
    absolute: join(dir, "fx/src/a"),
    folder: "../fx/src",
    out: "../outside",
    secret: "hidden",
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(dir, "fx", name));
  execFileSync("mkfifo", [join(dir, "fx/pipe")]);
  const { files } = await readFixture(join(dir, "fx"), []);
  expect(files.map(({ path, link }) => (link ? `${path} -> ${link}` : path))).toEqual([
    ".gitignore",
    "absolute -> src/a",
    "folder -> src",
    "src/a",
  ]);
});

test("a fixture past a size limit is refused", async () => {
  const dir = scratch(Object.fromEntries([..."abcdef"].map((name) => [name, ""])));
  for (const name of "abcdef") truncateSync(join(dir, name), 90 * 2 ** 20);
  await expect(readFixture(dir, [])).rejects.toThrow("past the limit of 500 MB");
  truncateSync(join(dir, "a"), 101 * 2 ** 20);
  await expect(readFixture(dir, [])).rejects.toThrow("holds a, which is past the limit of 100 MB");
});

test("a file that changed after loading is an error, not new content", async () => {
  const dir = scratch({ a: "one" });
  const snapshot = await readFixture(dir, []);
  writeFiles(dir, { a: "two" });
  expect(() => snapshot.files.map((file) => readContent(snapshot, file))).toThrow("changed after its task was loaded");
});
