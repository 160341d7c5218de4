import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import glob from "fast-glob";
import { isWithin } from "../../sandbox/paths.ts";
import type { Attachable } from "../../transcript/claude/launch.ts";

const INSTRUCTIONS = ["**/{CLAUDE,CLAUDE.local,AGENTS}.md", "**/.claude/rules/**/*.md"];
const MENTION = /(?<![\w`])@(?:"([^"\n]{1,500})"|((?:\\ |\S){1,500}))/g;

/** The CLI attaches no more of a mentioned file. */
const MAX_LINES = 2000;

/** The files that Claude Code may show the model unasked, listed before the agent can change the workspace. */
export function listAttachable(workspace: string, prompt: string): Attachable[] {
  const found = findMentions(prompt, workspace, workspace).map(({ path, first = 1, last = first + MAX_LINES - 1 }) => ({
    path,
    lines: [first, last] as [number, number],
  }));
  const options = { cwd: workspace, dot: true, onlyFiles: false, followSymbolicLinks: false, ignore: ["**/.git/**"] };
  const instructions = glob.sync(INSTRUCTIONS, options).flatMap((start) => {
    const folder = dirname(start.replace(/(^|\/)\.claude\/.*/, "$1file"));
    const paths = new Set(isFileIn(workspace, start) ? [start] : []);
    for (const path of paths) {
      const file = resolve(workspace, path);
      paths.add(relative(realpathSync(workspace), realpathSync(file)));
      for (const mention of findMentions(readFileSync(file, "utf8"), dirname(file), workspace)) paths.add(mention.path);
    }
    return [...paths].map((path) => ({ path, ...(folder !== "." && { folder }) }));
  });
  return [...found, ...instructions];
}

function findMentions(
  text: string,
  from: string,
  workspace: string,
): { path: string; first?: number; last?: number }[] {
  return [...text.matchAll(MENTION)].flatMap(([, quoted, bare = ""]) => {
    const [name = "", fragment = ""] = (quoted ?? bare.replaceAll("\\ ", " ")).split("#");
    const [, first, last = first] = /^L(\d+)(?:-L?(\d+))?/.exec(fragment) ?? [];
    const names = [name, name.replace(/[^\p{L}\p{N}]{1,20}$/u, "")].map((n) => relative(workspace, resolve(from, n)));
    const path = names.find((candidate) => isFileIn(workspace, candidate));
    return path === undefined ? [] : [{ path, ...(first && { first: Number(first), last: Number(last) }) }];
  });
}

function isFileIn(workspace: string, path: string): boolean {
  try {
    const real = realpathSync(resolve(workspace, path));
    return isWithin(real, realpathSync(workspace)) && statSync(real).isFile();
  } catch {
    return false;
  }
}
