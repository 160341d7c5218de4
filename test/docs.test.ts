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
const flagsByCommand = new Map<string, string[]>();
for (const { name, load } of COMMANDS) {
  const command = new Command(name);
  (await load()).define(command);
  flagsByCommand.set(name, ["--help", ...command.options.flatMap(({ long }) => long ?? [])]);
}

test.each(pages)("the links, commands, flags, scripts and tests named in %s exist", (page) => {
  const text = read(page);
  expect([...findBrokenLinks(page, text), ...findUnknownWords(text), ...findMissingPaths(text)]).toEqual([]);
});

test("the README links to every page", () => {
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test("the source files and functions that the architecture page names exist", () => {
  expect(findMissingSource(read("docs/architecture.md"))).toEqual([]);
  const wrong = "`run` in `run/run.ts`, `walk` in `run/run.ts` and `run/gone.ts`";
  expect(findMissingSource(wrong)).toEqual(["`walk` in `run/run.ts`", "`run/gone.ts`"]);
});

test("each example in --help is of its own command, with flags that exist", () => {
  for (const { name, example } of COMMANDS) {
    expect([example.split(" ")[0], ...findUnknownWords(`\`overclaim ${example}\``)]).toEqual([name]);
  }
});

test("the checks catch each kind of mistake", () => {
  const links = "[a](gone.md) [b](ci.md#gone) [c](ci.md#junitxml) [d](https://example.com/gone) `[e](code)`";
  expect(findBrokenLinks("docs/tasks.md", links)).toEqual(["gone.md", "ci.md#gone"]);
  const commands =
    '`overclaim rn`, `gate --trails`\n```sh\nx && overclaim run --trials 2 --tirals # --note\noverclaim plant --test "a --b"\n```';
  expect(findUnknownWords(commands).sort()).toEqual(["gate --trails", "rn", "run --tirals"]);
  const paths = "`node scripts/build.mjs`, `scripts/gone.mjs`, `vitest run test/docs` and `test/gone/`.";
  expect(findMissingPaths(paths)).toEqual(["scripts/gone.mjs", "test/gone/"]);
});

function findBrokenLinks(page: string, text: string): string[] {
  const prose = text.replace(FENCE, "").replace(/`[^`]*`/g, "");
  return [...prose.matchAll(/\]\(([^)\s]+)\)/g)]
    .map(([, link = ""]) => link)
    .filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [path, anchor] = link.split("#");
      const target = path ? posix.join(posix.dirname(page), path) : page;
      return !existsSync(join(root, target)) || (anchor !== undefined && !listAnchors(read(target)).includes(anchor));
    });
}

/** A path may be only the start of a file's name, as vitest accepts. A capital marks a placeholder, and ends it. */
function findMissingPaths(text: string): string[] {
  const paths = text.match(/(?<=[\s`])(?:scripts|test)\/[a-z\d/-]+(?:\.[a-z]+)*/g) ?? [];
  const exists = (path: string) =>
    existsSync(join(root, path)) || glob.sync(`${path}*`, { cwd: root, onlyFiles: false }).length > 0;
  return paths.filter((path) => !exists(path));
}

/** Paths are under `src/`, and may follow the name of something that the file declares. */
function findMissingSource(text: string): string[] {
  return [...text.matchAll(/(?:`(\w+)` in )?`((?!test\/|browser\/)[\w/-]+\.ts)`/g)].flatMap(([whole, name, path]) => {
    const code = existsSync(join(root, `src/${path}`)) ? read(`src/${path}`) : undefined;
    const declaration = new RegExp(`(?:function\\*?|interface|type|const) ${name}\\b`);
    return code !== undefined && (!name || declaration.test(code)) ? [] : whole;
  });
}

/** The anchors that GitHub makes from a page's headings. */
function listAnchors(text: string): string[] {
  return [...text.replace(FENCE, "").matchAll(/^#+ (.+)$/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

/** Looks at `overclaim COMMAND …` in code, and at the short form `COMMAND --flag` in a sentence. */
function findUnknownWords(text: string): string[] {
  const blocks = [...text.matchAll(FENCE)].flatMap(([, code = ""]) => code.replaceAll("\\\n", " ").split("\n"));
  const spans = [...text.replace(FENCE, "").matchAll(/`([^`]+)`/g)].map(([, code = ""]) =>
    flagsByCommand.has(code.split(" ")[0] ?? "") ? `overclaim ${code}` : code,
  );
  return [...blocks, ...spans].flatMap((line) => {
    const bare = line.replace(/"[^"]*"|'[^']*'|(?:^| )#.*/g, "");
    return [...bare.matchAll(/(?:^|\s)overclaim ([a-z]+)([^|&;]*)/g)].flatMap(([, name = "", rest = ""]) => {
      const known = flagsByCommand.get(name);
      if (!known) return [name];
      return (rest.match(/(?<=\s)--[\w-]+/g) ?? [])
        .filter((flag) => !known.includes(flag))
        .map((flag) => `${name} ${flag}`);
    });
  });
}
