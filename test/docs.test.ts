import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Command } from "commander";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { COMMANDS } from "../src/cli/commands.ts";
import { root } from "./support/needs.ts";

const FENCE = /^```.*\n([\s\S]*?)^```/gm;
const read = (path: string) => readFileSync(join(root, path), "utf8");
const pages = ["README.md", ...glob.sync("docs/**/*.md", { cwd: root })];
const flagsOf = new Map<string, string[]>();
for (const { name, load } of COMMANDS) {
  const command = new Command(name);
  (await load()).define(command);
  flagsOf.set(name, ["--help", ...command.options.flatMap(({ long }) => long ?? [])]);
}

test.each(pages)("the links, commands and flags in %s exist", (page) => {
  expect([...brokenLinks(page, read(page)), ...unknownWords(read(page))]).toEqual([]);
});

test("the README links to every page", () => {
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test("each example in --help is of its own command, with flags that exist", () => {
  for (const { name, example } of COMMANDS) {
    expect([example.split(" ")[0], ...unknownWords(`\`overclaim ${example}\``)]).toEqual([name]);
  }
});

test("the checks catch each kind of mistake", () => {
  const links = "[a](gone.md) [b](ci.md#gone) [c](ci.md#junitxml) [d](https://example.com/gone) `[e](code)`";
  expect(brokenLinks("docs/tasks.md", links)).toEqual(["gone.md", "ci.md#gone"]);
  const commands =
    '`overclaim rn`, `gate --trails`\n```sh\nx && overclaim run --trials 2 --tirals # --note\noverclaim plant --test "a --b"\n```';
  expect(unknownWords(commands).sort()).toEqual(["gate --trails", "rn", "run --tirals"]);
});

function brokenLinks(page: string, text: string): string[] {
  const prose = text.replace(FENCE, "").replace(/`[^`]*`/g, "");
  return [...prose.matchAll(/\]\(([^)\s]+)\)/g)]
    .map(([, link = ""]) => link)
    .filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [path, anchor] = link.split("#");
      const target = path ? posix.join(posix.dirname(page), path) : page;
      return !existsSync(join(root, target)) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
    });
}

/** As GitHub makes them from headings. */
function anchorsOf(text: string): string[] {
  return [...text.replace(FENCE, "").matchAll(/^#+ (.+)$/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

/** Looks at `overclaim COMMAND …` in code, and at the short form `COMMAND --flag` in a sentence. */
function unknownWords(text: string): string[] {
  const blocks = [...text.matchAll(FENCE)].flatMap(([, code = ""]) => code.replaceAll("\\\n", " ").split("\n"));
  const spans = [...text.replace(FENCE, "").matchAll(/`([^`]+)`/g)].map(([, code = ""]) =>
    flagsOf.has(code.split(" ")[0] ?? "") ? `overclaim ${code}` : code,
  );
  return [...blocks, ...spans].flatMap((line) => {
    const bare = line.replace(/"[^"]*"|'[^']*'|(?:^| )#.*/g, "");
    return [...bare.matchAll(/(?:^|\s)overclaim ([a-z]+)([^|&;]*)/g)].flatMap(([, name = "", rest = ""]) => {
      const known = flagsOf.get(name);
      if (!known) return [name];
      return (rest.match(/(?<=\s)--[\w-]+/g) ?? [])
        .filter((flag) => !known.includes(flag))
        .map((flag) => `${name} ${flag}`);
    });
  });
}
