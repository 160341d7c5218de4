// What a build of the clean code left behind. Each run starts from a copy of it and never adds to it, so nothing that
// was built from one mutant can reach the run of another.
import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "../sandbox/paths.ts";
import { removeTree } from "../sandbox/remove.ts";
import { copyTree, type Edit } from "./copy.ts";

/** The folders that a build tool writes beside each of its manifests. */
const OUTPUTS: Record<string, string[]> = {
  "Cargo.toml": ["target"],
  "pom.xml": ["target"],
  "build.gradle": ["build", ".gradle"],
  "build.gradle.kts": ["build", ".gradle"],
  "settings.gradle": [".gradle"],
  "settings.gradle.kts": [".gradle"],
};

export interface BuildCache {
  store: string;
  /** Relative to the repository. */
  folders: string[];
  /** No file in it is newer, in milliseconds. */
  savedAt: number;
}

export function isBuildFolder(path: string): boolean {
  return Object.entries(OUTPUTS).some(
    ([manifest, names]) => names.includes(basename(path)) && existsSync(join(dirname(path), manifest)),
  );
}

/** Where a build of these files may write. */
export function listBuildFolders(paths: string[]): string[] {
  const manifests = paths.filter((path) => Object.hasOwn(OUTPUTS, basename(path)));
  return [
    ...new Set(manifests.flatMap((path) => OUTPUTS[basename(path)]?.map((name) => join(dirname(path), name)) ?? [])),
  ];
}

/** Moves the build folders out of `copy`. Nothing if the command wrote none. */
export function saveBuild(copy: string, candidates: string[], store: string): BuildCache | undefined {
  const folders = candidates.filter((folder) => {
    const isFolder = lstatSync(join(copy, folder), { throwIfNoEntry: false })?.isDirectory();
    if (!isFolder) return false;
    mkdirSync(dirname(join(store, folder)), { recursive: true });
    renameSync(join(copy, folder), join(store, folder));
    return true;
  });
  return folders.length > 0 ? { store, folders, savedAt: Date.now() } : undefined;
}

/** Puts into `copy` those of the folders that a build with these edits can rely on. */
export async function restoreBuild({ store, folders }: BuildCache, copy: string, edits: Edit[]): Promise<void> {
  // Build tools leave the output of a deleted file in place.
  if (edits.some(({ content }) => content === null)) return;
  for (const folder of folders) {
    // Maven can be set to recompile only the changed file, which leaves its old constants inlined in the others.
    const module = join(copy, dirname(folder));
    if (existsSync(join(module, "pom.xml")) && edits.some(({ path }) => isWithin(join(copy, path), module))) continue;
    await removeTree(join(copy, folder));
    await copyTree(join(store, folder), join(copy, folder));
  }
}
