import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Ignore } from "ignore";
import { git } from "./git.ts";
import { listParentFolders, noRules, withRules } from "./ignore.ts";
import { isOwnFolderAt } from "./own-folder.ts";
import { isConfigName } from "./recognize.ts";

/** Left out even where no .gitignore names them: nobody reviews them, and bytecode would reveal the clean source. */
const GENERATED_FOLDERS = new Set(["node_modules", "__pycache__", ".venv"]);

export interface Entry {
  path: string;
  stats: Stats;
}

/** What git ignores and tracks, as it applies in one folder. */
interface GitState {
  rules: Ignore;
  /** The folder's path as `rules` and `tracked` know it: "" or "a/b/". */
  folder: string;
  /** Files, and the folders that hold them. */
  tracked: Set<string>;
}

/** Visits the files and links of a fixture that are neither ignored, excluded nor this tool's own. */
export async function listFixture(
  root: string,
  exclude: Set<string>,
  visit: (entry: Entry) => void,
  entersFolder: (folder: string) => boolean = () => true,
): Promise<void> {
  async function walk(folder: string, outer: GitState): Promise<void> {
    if (!entersFolder(folder)) return;
    const dir = join(root, folder);
    const names = readdirSync(dir);
    if (folder !== "" && isOwnFolderAt(dir, names)) return;
    let state = names.includes(".git") ? await readGitState(dir, dir) : outer;
    if (names.includes(".gitignore")) state = withIgnoreFile(state, join(dir, ".gitignore"));
    for (const name of names) {
      if (name.toLowerCase() === ".git" || isConfigName(name) || exclude.has(join(dir, name))) continue;
      const stats = lstatSync(join(dir, name));
      const known = `${state.folder}${name}${stats.isDirectory() ? "/" : ""}`;
      if (
        !state.tracked.has(known) &&
        (state.rules.ignores(known) || (stats.isDirectory() && GENERATED_FOLDERS.has(name)))
      )
        continue;
      if (stats.isDirectory()) await walk(`${folder}${name}/`, { ...state, folder: known });
      else if (stats.isFile() || stats.isSymbolicLink()) visit({ path: folder + name, stats });
    }
  }
  await walk("", await readOuterGitState(root));
}

/**
 * A fixture inside a larger repository follows that repository's ignore rules, unless they ignore the whole fixture.
 */
async function readOuterGitState(root: string): Promise<GitState> {
  const alone: GitState = { rules: noRules(), folder: "", tracked: new Set() };
  let top = root;
  while (!existsSync(join(top, ".git"))) {
    if (dirname(top) === top) return alone;
    top = dirname(top);
  }
  const steps = relative(top, root).split("/");
  if (top === root || steps.includes("node_modules")) return alone;
  let state = await readGitState(top, root);
  for (const step of steps) {
    state = { ...withIgnoreFile(state, join(top, state.folder, ".gitignore")), folder: `${state.folder}${step}/` };
  }
  return state.rules.ignores(`${state.folder}any-new-file`) ? { ...state, rules: noRules() } : state;
}

async function readGitState(top: string, within: string): Promise<GitState> {
  // Naming the repository lets git list one that another user owns. A broken one tracks nothing.
  const args = [`--git-dir=${join(top, ".git")}`, `--work-tree=${top}`, "ls-files", "-z", "--full-name"];
  const files = (await git(within, args).catch(() => "")).split("\0");
  const state = { rules: noRules(), folder: "", tracked: new Set([...files, ...listParentFolders(files)]) };
  return withIgnoreFile(state, join(top, ".git/info/exclude"));
}

function withIgnoreFile(state: GitState, path: string): GitState {
  if (!existsSync(path) || !lstatSync(path).isFile()) return state;
  return { ...state, rules: withRules(state.rules, state.folder, readFileSync(path)) };
}
