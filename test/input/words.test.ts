import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { counted, shellWord, splitWords } from "../../src/input/words.ts";

const word = fc.string({ unit: fc.constantFrom(..."ab=~#*$`'\"\\ \n\t;é") });

test("a count agrees with its noun", () => {
  expect([counted(0, "file"), counted(1, "file"), counted(1200, "file"), counted(2, "try", "tries")]).toEqual([
    "0 files",
    "1 file",
    "1,200 files",
    "2 tries",
  ]);
});

test("a quoted word comes back whole, from a real shell and from splitWords", () => {
  const words = fc.sample(word, { seed: 1, numRuns: 300 });
  const line = words.map(shellWord).join(" ");
  const printed = execFileSync("/bin/sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8", env: {} });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
  expect(splitWords(line)).toEqual(words);
});

test("a plain path is not quoted", () => {
  expect(shellWord("./tasks/a-b_c.yaml")).toBe("./tasks/a-b_c.yaml");
});

test("a command line splits as a shell splits it, with nothing expanded", () => {
  expect(splitWords(String.raw`  node "my bot.js" a\ b --x='1 2' "" "c\d\"" $HOME *`)).toEqual([
    "node",
    "my bot.js",
    "a b",
    "--x=1 2",
    "",
    'c\\d"',
    "$HOME",
    "*",
  ]);
  expect(() => splitWords("echo it's")).toThrow("a ' that is never closed");
});
