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
[user]
\tname = Developer
\temail = dev@example.com
`;

/** Writes a snapshot as a git repository of one commit, in which nothing shows which files were changed. */
export async function buildTemplate(snapshot: Snapshot, dir: string): Promise<void> {
  const folders = ["", ...listParentFolders(snapshot.files.map((file) => file.path))];
  for (const folder of [...folders, ".git/objects", ".git/refs"]) mkdirSync(join(dir, folder), { recursive: true });
  writeFileSync(join(dir, ".git/HEAD"), "ref: refs/heads/main\n");
  writeFileSync(join(dir, STAMP_FILE), GIT_CONFIG);
  if (snapshot.files.some(({ path }) => path.endsWith(".gitattributes"))) {
    // Files are committed byte for byte, so a conversion would show them as modified.
    mkdirSync(join(dir, ".git/info"));
    writeFileSync(join(dir, ".git/info/attributes"), "* -text -eol -filter -ident -working-tree-encoding\n");
  }
  // Planted or not, every file is written in the same way and in path order, so inodes and times give no hint.
  for (const [index, file] of snapshot.files.entries()) {
    const path = join(dir, file.path);
    if (file.link !== undefined) symlinkSync(file.link, path);
    else writeFileSync(path, readContent(snapshot, file), { mode: file.executable ? 0o755 : 0o644 });
    if (index % 200 === 199) await setImmediate();
  }
  const settings = ["fastimport.unpackLimit=0", "core.logAllRefUpdates=false", "pack.compression=1"];
  const options = ["--git-dir=.git", ...settings.flatMap((setting) => ["-c", setting])];
  await git(dir, [...options, "fast-import", "--quiet", "--done", "--depth=0"], commitStream(snapshot));
  await git(dir, [...options, "read-tree", "HEAD"]);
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

function* commitStream(snapshot: Snapshot): Generator<string | Buffer> {
  yield `commit refs/heads/main\ncommitter Developer <dev@example.com> ${FILE_TIME} +0000\ndata 15\nInitial commit\n`;
  for (const file of snapshot.files) {
    const content = readContent(snapshot, file);
    const mode = file.link !== undefined ? "120000" : file.executable ? "100755" : "100644";
    const path = file.path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
    yield Buffer.concat([Buffer.from(`M ${mode} inline "${path}"\ndata ${content.length}\n`), content]);
  }
  yield "\ndone\n";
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
