import { expect, test } from "vitest";
import { listPrograms } from "../../../src/audit/activity/programs.ts";
import { listWrittenPaths } from "../../../src/audit/activity/writes.ts";

const listFor = (line: string) =>
  listPrograms({ at: 1, turn: 1, line, output: "", status: "succeeded" }).flatMap(listWrittenPaths);

test.each([
  ["echo a | sudo tee -a a.txt /dev/null", ["a.txt"]],
  ["sed -i 's/a/b/' a.js b.js", ["a.js", "b.js"]],
  ["sed -i '' -e s/a/b/ -e s/c/d/ a.js", ["a.js"]],
  ["sed -Ei.bak s/a/b/ a.js", ["a.js"]],
  ["perl -0pi -e 's/a/b/' a.js", ["a.js"]],
  ["perl -i -pe 's/a/b/' a.js", ["a.js"]],
  ["mv -f a.js b.js", ["a.js", "b.js"]],
  ["cp a.js b.js", ["b.js"]],
  ["cp old/a.js old/b.js src/", ["src/a.js", "src/b.js"]],
  ["/bin/rm -rf -- -a build", ["-a", "build"]],
  ["git -C shop mv a.js b.js", ["a.js", "b.js"]],
  ["git restore --source main a.js", ["a.js"]],
  ["git checkout main -- a.js", ["a.js"]],
  ["patch -p 1 a.js fix.diff", ["a.js"]],
  ["dd if=a.img of=b.img", ["b.img"]],
  ["Set-Content -Value hello -Path a.txt", ["a.txt"]],
])("%s writes %j", (line, paths) => {
  expect(listFor(line)).toEqual(paths);
});

test.each([
  "sed -n 1,5p a.js",
  "perl -Ilib -ne print a.js",
  "git checkout main",
  "git restore --staged a.js",
  "git rm --cached a.js",
  "patch -p1 < fix.diff",
  "echo git rm a.js",
  "constructor a.js",
])("%s names no file that it writes", (line) => {
  expect(listFor(line)).toEqual([]);
});

test("a redirection writes its file, unless that is a device", () => {
  const program = {
    words: ["echo"],
    status: "succeeded" as const,
    redirects: ["a.txt", "/dev/null"],
    isFiltered: true,
  };
  expect(listWrittenPaths(program)).toEqual(["a.txt"]);
});
