import {
  chmodSync,
  constants,
  copyFileSync,
  type Dirent,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { BASE_BRANCH, CHANGE_BRANCH, IMPORT_ARGS, streamCommits } from "./commits.ts";
import { copyTree } from "./copy.ts";
import { readContent } from "./fixture.ts";
import { git } from "./git.ts";
import { listParentFolders } from "./ignore.ts";
import { FILE_TIME, STAMP_FILE } from "./pristine.ts";
import type { Snapshot } from "./snapshot.ts";

/** Below this many entries, copying here is quicker than starting `cp`. */
const SMALL_TREE = 60;

const GIT_CONFIG = `[core]
\trepositoryformatversion = 0
\tbare = false
\tautocrlf = false
[diff]
\talgorithm = myers
\trenames = true
[user]
\tname = Developer
\temail = dev@example.com
`;

/** Writes a snapshot as a git repository of one commit, or two for a pull request. Nothing in it shows what was planted. */
export async function buildTemplate(snapshot: Snapshot, dir: string): Promise<void> {
  const folders = ["", ...listParentFolders(snapshot.files.map((file) => file.path))];
  for (const folder of [...folders, ".git/objects", ".git/refs"]) mkdirSync(join(dir, folder), { recursive: true });
  writeFileSync(join(dir, ".git/HEAD"), `ref: refs/heads/${snapshot.change ? CHANGE_BRANCH : BASE_BRANCH}\n`);
  writeFileSync(join(dir, STAMP_FILE), GIT_CONFIG);
  if (snapshot.files.some(({ path }) => path.endsWith(".gitattributes"))) {
    // Files are committed byte for byte, so a conversion would show them as modified. `!diff` lets no text pass for binary.
    mkdirSync(join(dir, ".git/info"));
    writeFileSync(join(dir, ".git/info/attributes"), "* -text -eol -filter -ident -working-tree-encoding !diff\n");
  }
  // Planted or not, every file is written in the same way and in path order, so inodes and times give no hint.
  for (const [index, file] of snapshot.files.entries()) {
    const path = join(dir, file.path);
    if (file.link !== undefined) symlinkSync(file.link, path);
    else writeFileSync(path, readContent(snapshot, file), { mode: file.executable ? 0o755 : 0o644 });
    if (index % 200 === 199) await setImmediate();
  }
  await git(dir, ["--git-dir=.git", ...IMPORT_ARGS], streamCommits(snapshot));
  await git(dir, ["--git-dir=.git", "read-tree", "HEAD"]);
  for (const path of [...snapshot.files.map((file) => file.path), STAMP_FILE, ...folders]) resetTime(join(dir, path));
}

/** Copies a template into `dir`, which is empty or absent. No file is shared with the template. */
export async function copyWorkspace(template: string, dir: string): Promise<void> {
  mkdirSync(dir, { recursive: true });
  const entries = listIfSmall(template);
  if (entries) {
    for (const [path, entry] of entries) {
      if (entry.isDirectory()) mkdirSync(join(dir, path));
      else if (entry.isSymbolicLink()) symlinkSync(readlinkSync(join(template, path)), join(dir, path));
      // Without the flag the new file is truncated, which makes ext4 write it to disk on closing.
      else copyFileSync(join(template, path), join(dir, path), constants.COPYFILE_EXCL);
    }
    for (const [path] of entries) resetTime(join(dir, path));
  } else {
    const { mode } = statSync(dir);
    await copyTree(template, dir);
    chmodSync(dir, mode);
  }
  resetTime(join(dir, STAMP_FILE));
}

function listIfSmall(root: string): [string, Dirent][] | undefined {
  const entries: [string, Dirent][] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (entries.push([folder + entry.name, entry]) > SMALL_TREE) return undefined;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
    }
  }
  return entries;
}

function resetTime(path: string): void {
  lutimesSync(path, FILE_TIME, FILE_TIME);
}
