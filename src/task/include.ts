// A spec's `include` makes a task of a part of a large repository. Its patterns are read as those of `scope` are.
import { z } from "zod";
import { InputError } from "../input/error.ts";
import { listOf } from "../input/schema.ts";
import { cleanPath, pathsMatching, resolveScope } from "./scope.ts";
import type { Snapshot } from "./snapshot.ts";

export const includeSchema = listOf(z.string().trim().min(1))
  .optional()
  .describe("The files, folders and globs of the fixture that the task is made of. Default: all of it.");

const isWanted = (pattern: string): boolean => !pattern.startsWith("!");

export function keepIncluded<T extends { path: string }>(entries: T[], include: string[]): T[] {
  if (include.length === 0) return entries;
  const paths = entries.map(({ path }) => path);
  const kept = new Set(resolveScope(paths, include.some(isWanted) ? include : ["**", ...include]));
  return entries.filter(({ path }) => kept.has(path));
}

/** A test of whether a folder, given as "a/b/", can hold an included file. The others need not be listed. */
export function buildFolderFilter(include: string[]): (folder: string) => boolean {
  const starts = include.filter(isWanted).map((pattern) => {
    const steps = cleanPath(pattern)
      .normalize()
      .split("/")
      .filter((step) => step !== "" && step !== ".");
    const firstGlob = steps.findIndex((step) => /[*?[{(]/.test(step));
    return (firstGlob < 0 ? steps : steps.slice(0, firstGlob)).map((step) => `${step}/`).join("");
  });
  return (folder) =>
    starts.length === 0 ||
    starts.some((start) => start.startsWith(folder.normalize()) || folder.normalize().startsWith(start));
}

/** A mistyped pattern would quietly take files away from the agent. */
export function checkIncluded({ files }: Pick<Snapshot, "files">, include: string[]): void {
  const paths = files.map(({ path }) => path);
  const unmatched = include.find((pattern) => isWanted(pattern) && pathsMatching(paths, pattern).length === 0);
  if (unmatched === undefined) return;
  throw new InputError(
    `"${unmatched}" is to be included, but matches no file. Paths start at the top of the fixture. Correct it or remove it.`,
  );
}
