// What a check may reach in the sandbox. The changed copy is mounted at the repository's own path, so that an editable
// install or a workspace link leads to the changed code and not to the original.
import { existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin, outermost } from "../sandbox/paths.ts";
import { type HostPolicy, type IsolatedPolicy, isSystemPath } from "../sandbox/policy.ts";
import { findPython } from "../sandbox/python.ts";
import { DEPENDENCIES_FOLDER, PACKAGE_FOLDER, programFolders } from "../sandbox/tools.ts";
import { findPackagesAbove } from "./copy.ts";

export interface CheckFolders {
  /** The user's repository. */
  root: string;
  /** The changed copy that this check runs on. */
  copy: string;
  /** For each folder of `root` that the copy leaves out, where to take it from. A node_modules comes from a copy. */
  installed: Map<string, string>;
}

/**
 * For the user's own code: no network and empty temporary folders.
 * Their tools still run, wherever they are installed.
 */
export function trustedCheckPolicy(
  { root, copy, installed }: CheckFolders,
  { reads, writes }: { reads: string[]; writes: string[] },
): HostPolicy {
  const onPath = [...(process.env.PATH ?? "").split(delimiter), dirname(process.execPath)];
  const prefixes = onPath.filter((dir) => isAbsolute(dir)).map((dir) => (basename(dir) === "bin" ? dirname(dir) : dir));
  const toolHomes = [process.env.JAVA_HOME ?? "", process.env.GOROOT ?? ""];
  const scratch = existingRealPaths(["/tmp", "/var/tmp", "/run", tmpdir()]);
  const tools = existingRealPaths([
    homedir(),
    ...prefixes,
    ...reads,
    ...toolHomes,
    PACKAGE_FOLDER,
    DEPENDENCIES_FOLDER,
  ]);
  const packages = root.split("/").map((_, end, parts) => join("/", ...parts.slice(0, end), "node_modules"));
  return {
    cwd: root,
    network: false,
    scratch,
    hiddenByDefault: [],
    visible: [...tools.filter((path) => !scratch.includes(path)), ...packages].filter((path) => !isWithin(path, root)),
    hidden: [],
    writable: writes,
    mounts: [
      { path: root, source: copy, writable: true },
      ...[...installed].map(([path, source]) => ({ path, source, writable: basename(path) === "node_modules" })),
    ],
  };
}

/** For code that an agent wrote: it sees the copy, its packages and `tools`, and none of the user's other files. */
export function untrustedCheckPolicy(
  { root, copy, installed }: CheckFolders,
  tools: string[],
  diskBytes: number,
): IsolatedPolicy {
  const visible = [
    ...tools.map((path) => ({ path, source: realpathSync(path) })),
    ...[...installed].map(([path, source]) => ({ path, source })).filter(({ path }) => basename(path) !== ".git"),
  ];
  // When this package is installed as a dependency, its tasks are inside a visible node_modules.
  const hidden = ["tasks", "fixtures"]
    .map((name) => join(PACKAGE_FOLDER, name))
    .filter((path) => existsSync(path) && visible.some((outer) => isWithin(path, outer.path)));
  return { workspace: { source: copy, path: root }, visible, hidden, links: [], diskBytes };
}

/**
 * The folders outside `root` that a check needs.
 * Of this package it gets only the code: the tasks hold hidden tests.
 */
export async function findCheckTools(root: string): Promise<string[]> {
  const python = await findPython(root);
  const folders = [
    ...programFolders(),
    ...(typeof python === "string" ? [] : python.folders),
    join(PACKAGE_FOLDER, "dist"),
    join(PACKAGE_FOLDER, "package.json"),
    DEPENDENCIES_FOLDER,
    ...findPackagesAbove(root),
  ];
  return outermost(folders).filter((path) => existsSync(path) && !isSystemPath(path) && !isWithin(path, root));
}

function existingRealPaths(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
}
