import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { partsOf } from "./python.ts";
import { isWithin } from "./sandbox.ts";

/** This package, and the folder that holds its dependencies. */
export const OWN = resolve(import.meta.dirname, "../..");
export const OWN_PACKAGES = /^.*?\/node_modules(?=\/)/.exec(OWN)?.[0] ?? join(OWN, "node_modules");

/** The folders that the programs on PATH need. HOME, and what holds it, is never one. */
export function programFolders(): string[] {
  const onPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const folders = [...onPath.map((folder) => resolve(folder)), dirname(process.execPath)].flatMap((folder) => {
    if (basename(folder) === "shims") return [dirname(folder)];
    return basename(folder) === "bin" ? partsOf(dirname(folder)) : [folder];
  });
  return folders.filter((folder) => existsSync(folder) && !isWithin(homedir(), realpathSync(folder)));
}

/** Leaves out each path that lies in another. */
export function outermost(paths: string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.filter((path) => !distinct.some((other) => other !== path && isWithin(path, other)));
}
