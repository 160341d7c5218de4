import { execFile } from "node:child_process";
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { InputError } from "../input/error.ts";
import { isWithin } from "../sandbox/paths.ts";
import { readContent } from "./fixture.ts";
import type { Snapshot } from "./snapshot.ts";

const PYTHON_MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|Pipfile|manage\.py)$/;
const ENVIRONMENT_NAMES = [".venv", "venv", "env", ".env"];

export interface Edit {
  path: string;
  /** Null removes the file. */
  content: string | Uint8Array | null;
}

/**
 * Copies a folder's contents, with their links, modes and times.
 * `to` is created if absent, and takes `from`'s mode.
 */
export async function copyTree(from: string, to: string): Promise<void> {
  await promisify(execFile)("cp", ["-a", `${resolve(from)}/.`, resolve(to)]);
}

/** Copies the listed files that exist, links as links. Installed packages are left out even when they are listed. */
export function copyListed(root: string, files: string[], copy: string, installed: string[]): void {
  mkdirSync(copy, { recursive: true });
  const made = new Set<string>();
  const links: string[] = [];
  for (const file of new Set(files)) {
    const [from, to] = [join(root, file), join(copy, file)];
    if (!isWithin(to, copy) || !existsSync(dirname(from)) || installed.some((folder) => isWithin(from, folder)))
      continue;
    if (!statSync(dirname(from)).isDirectory()) continue;
    const stats = lstatSync(from, { throwIfNoEntry: false });
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    if (!made.has(dirname(to))) mkdirSync(dirname(to), { recursive: true });
    made.add(dirname(to));
    if (stats.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
    else links.push(file);
  }
  // Links come last, so that nothing is copied through one.
  for (const file of links)
    if (!existsSync(join(copy, file))) symlinkSync(readlinkSync(join(root, file)), join(copy, file));
}

/** Writes a snapshot's files, except those in the folders of `without`. */
export function writeSnapshot(snapshot: Snapshot, copy: string, without: string[]): void {
  mkdirSync(copy, { recursive: true });
  for (const file of snapshot.files) {
    if (without.some((folder) => isWithin(file.path, folder))) continue;
    const path = join(copy, file.path);
    mkdirSync(dirname(path), { recursive: true });
    if (file.link !== undefined) symlinkSync(file.link, path);
    else writeFileSync(path, readContent(snapshot, file), { mode: file.executable ? 0o755 : 0o644 });
  }
}

/** The folders of installed packages that belong to these files: beside a manifest, or at the top. */
export function findInstalledFolders(root: string, files: string[]): string[] {
  const manifests = files.filter((file) => basename(file) === "package.json" && !file.includes("node_modules/"));
  const packages = [".", ...manifests.map(dirname)].map((folder) => join(root, folder, "node_modules"));
  const projects = new Set([".", ...files.filter((file) => PYTHON_MANIFEST.test(basename(file))).map(dirname)]);
  const environments = [...projects]
    .flatMap((folder) => ENVIRONMENT_NAMES.map((name) => join(folder, name)))
    // Installed folders are not copied, so a folder such as `env` that holds the project's own files is not one.
    .filter((path) => [".venv", "venv"].includes(path) || !files.some((file) => isWithin(file, path)))
    .map((path) => join(root, path));
  return [
    ...[...new Set(packages)].filter((path) => existsSync(path)),
    ...environments.filter((path) => existsSync(join(path, "pyvenv.cfg"))),
  ];
}

/** The node_modules folders in which Node would look from `root`'s parents, nearest first. */
export function findPackagesAbove(root: string): string[] {
  if (dirname(root) === root) return [];
  const path = join(dirname(root), "node_modules");
  return [...(existsSync(path) ? [path] : []), ...findPackagesAbove(dirname(root))];
}

/** Writes or removes one file, and never touches anything outside `copy`, which must be a real path. */
export function applyEdit(copy: string, { path, content }: Edit): void {
  const target = join(copy, path);
  let parent = dirname(target);
  while (!existsSync(parent)) parent = dirname(parent);
  if (!isWithin(realpathSync(parent), copy))
    throw new InputError(`${path}: this changed file lies outside the repository. Leave it out of the change.`);
  if (!statSync(parent).isDirectory()) {
    if (content === null) return;
    rmSync(parent);
  }
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (content === null && stats?.isDirectory()) return;
  // Removing it first keeps the write from following a link out of the copy.
  rmSync(target, { force: true, recursive: true });
  if (content === null) return;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, content, { mode: stats?.isFile() ? stats.mode : undefined });
}
