import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readGitChange } from "../../../src/verify/targets/git.ts";
import { findTargets } from "../../../src/verify/targets/index.ts";
import { gitIn } from "../../support/git.ts";
import { type Files, scratch, writeFiles } from "../../support/project.ts";

function repository(files: Files): string {
  const dir = scratch(files);
  gitIn(dir, "init", "-q");
  gitIn(dir, "add", ".");
  gitIn(dir, "-c", "user.name=t", "-c", "user.email=t@t.invalid", "commit", "-qm", "base");
  return dir;
}

const paths = async (dir: string) => (await readGitChange(dir, "HEAD")).after.map(({ path }) => path);

it("sees staged, unstaged, untracked and deleted files, and not ignored ones or line ends", async () => {
  const dir = repository({ a: "1", b: "2", c: "3", crlf: "x\ny\n", ".gitignore": "log" });
  writeFiles(dir, { a: "4", b: "5", "é d": "6", log: "", crlf: "x\r\ny\r\n" });
  gitIn(dir, "add", "a");
  rmSync(join(dir, "c"));
  const { before, after } = await readGitChange(dir, "HEAD");
  expect(before.map(({ path, content }, at) => `${path} ${content} ${after[at]?.content}`)).toEqual([
    "a 1 4",
    "b 2 5",
    "c 3 null",
    "é d null 6",
  ]);
});

it("keeps to a subfolder", async () => {
  const dir = repository({ a: "1", "sub/b": "2", "sub/c": "3" });
  writeFiles(dir, { a: "4", "sub/b": "5" });
  expect(await paths(join(dir, "sub"))).toEqual(["b"]);
});

it("takes everything as new before the first commit", async () => {
  const dir = scratch({ a: "1" });
  gitIn(dir, "init", "-q");
  expect(await paths(dir)).toEqual(["a"]);
});

it("targets only what was edited in a moved file", async () => {
  const source = "def f(): pass\ndef g(): pass\ndef h(): pass\n";
  const dir = repository({ "a.py": source });
  renameSync(join(dir, "a.py"), join(dir, "b.py"));
  writeFiles(dir, { "b.py": `${source}def i(): pass\n` });
  expect((await findTargets(await readGitChange(dir))).targets.map(({ ref }) => ref)).toEqual(["b.py::i"]);
});

it("lists links and nested repositories without reading them", async () => {
  const dir = repository({ a: "1" });
  symlinkSync("a", join(dir, "link"));
  renameSync(repository({ b: "2" }), join(dir, "inner"));
  expect(await readGitChange(dir)).toMatchObject({ after: [], unread: [{ file: "inner" }, { file: "link" }] });
});

it("runs no filter and leaves the index alone", async () => {
  const dir = repository({ a: "1", ".gitattributes": "* filter=mark" });
  gitIn(dir, "config", "filter.mark.clean", "touch ran; cat");
  writeFiles(dir, { a: "2" });
  const index = readFileSync(join(dir, ".git/index"));
  expect(await paths(dir)).toEqual(["a"]);
  expect([existsSync(join(dir, "ran")), readFileSync(join(dir, ".git/index"))]).toEqual([false, index]);
});

it("explains a bad folder or base", async () => {
  await expect(readGitChange(scratch())).rejects.toThrow("is not in a git working tree");
  await expect(readGitChange(repository({ a: "1" }), "--help")).rejects.toThrow('--base "--help" is no commit');
});
