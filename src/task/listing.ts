import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Ignore } from "ignore";
import { git } from "./git.ts";
import { foldersOf, noRules, withRules } from "./ignore.ts";
import { isConfigName } from "./recognize.ts";

/** Left out even where no .gitignore names them: they are no one's to review, and bytecode holds the clean source. */
const DERIVED = new Set(["node_modules", "__pycache__", ".venv"]);

export interface Entry {
  path: string;
  stats: Stats;
}

/** What git would say in one folder. */
interface View {
  rules: Ignore;
  /** The folder's path as `rules` and `tracked` know it: "" or "a/b/". */
  folder: string;
  /** Files, and the folders that hold them. */
  tracked: Set<string>;
}

/** Visits the files and links of a fixture that are neither ignored, excluded nor this tool's own. */
export async function listFixture(root: string, exclude: Set<string>, visit: (entry: Entry) => void): Promise<void> {
  async function walk(folder: string, outer: View): Promise<void> {
    const dir = join(root, folder);
    const names = readdirSync(dir);
    if (folder !== "" && names.includes("run.json") && isOutput(dir)) return;
    let view = names.includes(".git") ? await repositoryView(dir, dir) : outer;
    if (names.includes(".gitignore")) view = withFile(view, join(dir, ".gitignore"));
    for (const name of names) {
      if (name.toLowerCase() === ".git" || isConfigName(name) || exclude.has(join(dir, name))) continue;
      const stats = lstatSync(join(dir, name));
      const known = `${view.folder}${name}${stats.isDirectory() ? "/" : ""}`;
      if (!view.tracked.has(known) && (view.rules.ignores(known) || (stats.isDirectory() && DERIVED.has(name))))
        continue;
      if (stats.isDirectory()) await walk(`${folder}${name}/`, { ...view, folder: known });
      else if (stats.isFile() || stats.isSymbolicLink()) visit({ path: folder + name, stats });
    }
  }
  await walk("", await outerView(root));
}

/** A fixture that is part of a larger repository follows its rules, unless that repository disowns the fixture. */
async function outerView(root: string): Promise<View> {
  const alone: View = { rules: noRules(), folder: "", tracked: new Set() };
  let top = root;
  while (!existsSync(join(top, ".git"))) {
    if (dirname(top) === top) return alone;
    top = dirname(top);
  }
  const steps = relative(top, root).split("/");
  if (top === root || steps.includes("node_modules")) return alone;
  let view = await repositoryView(top, root);
  for (const step of steps) {
    view = { ...withFile(view, join(top, view.folder, ".gitignore")), folder: `${view.folder}${step}/` };
  }
  return view.rules.ignores(`${view.folder}any-new-file`) ? { ...view, rules: noRules() } : view;
}

async function repositoryView(top: string, within: string): Promise<View> {
  // Naming the repository lets git list one that another user owns. A broken one tracks nothing.
  const args = [`--git-dir=${join(top, ".git")}`, `--work-tree=${top}`, "ls-files", "-z", "--full-name"];
  const files = (await git(within, args).catch(() => "")).split("\0");
  const view = { rules: noRules(), folder: "", tracked: new Set([...files, ...foldersOf(files)]) };
  return withFile(view, join(top, ".git/info/exclude"));
}

function withFile(view: View, path: string): View {
  if (!existsSync(path) || !lstatSync(path).isFile()) return view;
  return { ...view, rules: withRules(view.rules, view.folder, readFileSync(path)) };
}

export function isOutput(dir: string): boolean {
  const path = join(dir, "run.json");
  return lstatSync(path).isFile() && readFileSync(path).includes('"formatVersion"');
}
