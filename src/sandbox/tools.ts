import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin } from "./paths.ts";
import { programFoldersIn } from "./python.ts";

/** This package, and the folder that holds its dependencies. */
export const PACKAGE_FOLDER = resolve(import.meta.dirname, "../..");
export const DEPENDENCIES_FOLDER =
  /^.*?\/node_modules(?=\/)/.exec(PACKAGE_FOLDER)?.[0] ?? join(PACKAGE_FOLDER, "node_modules");

/** The folders that the programs on PATH need. HOME and the folders above it are never included. */
export function programFolders(): string[] {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const folders = [...onPath.map((folder) => resolve(folder)), dirname(process.execPath)].flatMap((folder) => {
    if (basename(folder) === "shims") return [dirname(folder)];
    return basename(folder) === "bin" ? programFoldersIn(dirname(folder)) : [folder];
  });
  return folders.filter((folder) => existsSync(folder) && !isWithin(homedir(), realpathSync(folder)));
}
