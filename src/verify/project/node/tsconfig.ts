import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { type Fields, fieldsOf, itemsOf, listStrings, stringOf } from "../../../input/json.ts";
import { readTreeFile } from "../tree.ts";
import { readJsonConfig } from "./config-file.ts";
import { isPath } from "./resolve.ts";
import type { Alias, Scope } from "./settings.ts";

const MAX_DEPTH = 8;

/** `baseUrl` is absolute, and `pathsFolder` is the folder of the config that set `paths`. */
type Options = Fields & { baseUrl?: string; pathsFolder?: string };

/** The folders in which a package that a config extends may be, likeliest first. */
export type FindPackage = (specifier: string, from: string) => string[];

/** The scope of a tsconfig.json or jsconfig.json, then those of the configs that it references. */
export function readTsconfig(tree: string, file: string, findPackage: FindPackage): Scope[] {
  const path = join(tree, file);
  const references = itemsOf(readJsonConfig(...locateConfig(tree, path)).references).flatMap(
    (reference) => findConfig(tree, [resolve(dirname(path), String(reference.path))]) ?? [],
  );
  return [path, ...references].map((config) => {
    const options = readOptions(tree, config, findPackage, 0);
    return {
      folder: relative(tree, dirname(config)) || ".",
      aliases: listAliases(tree, dirname(config), options),
      jsxImportSource: stringOf(options.jsxImportSource) ?? (/^react-jsx/.test(`${options.jsx}`) ? "react" : undefined),
      jsxFactory: stringOf(options.jsxFactory),
      jsxFragmentFactory: stringOf(options.jsxFragmentFactory),
    };
  });
}

function readOptions(tree: string, path: string, findPackage: FindPackage, depth: number): Options {
  const [config, folder] = [readJsonConfig(...locateConfig(tree, path)), dirname(path)];
  const options: Options = {};
  for (const name of depth < MAX_DEPTH ? listStrings(config.extends).slice(0, 4) : []) {
    const base = findConfig(tree, isPath(name) ? [resolve(folder, name)] : findPackage(name, folder));
    if (base) Object.assign(options, readOptions(tree, base, findPackage, depth + 1));
  }
  const { baseUrl, ...own } = fieldsOf(config.compilerOptions);
  return {
    ...options,
    ...own,
    ...(typeof baseUrl === "string" && { baseUrl: baseUrl.startsWith("$") ? baseUrl : resolve(folder, baseUrl) }),
    pathsFolder: own.paths ? folder : options.pathsFolder,
  };
}

function findConfig(tree: string, paths: string[]): string | undefined {
  return paths
    .flatMap((path) => [path, `${path}.json`, join(path, "tsconfig.json")])
    .find((path) => readTreeFile(...locateConfig(tree, path)));
}

/** A config may be read only from the tree or from an installed package, whatever path another config gives for it. */
function locateConfig(tree: string, path: string): [folder: string, file: string] {
  const real = existsSync(path) ? realpathSync(path) : path;
  const packages = /^.*\/node_modules\//.exec(real)?.[0];
  return packages ? [packages, relative(packages, real)] : [tree, relative(tree, path)];
}

/** An exact name comes first, then the pattern with the longest prefix, as in TypeScript. */
function listAliases(tree: string, folder: string, { paths, baseUrl, pathsFolder = folder }: Options): Alias[] {
  const fill = (path: string): string => path.replace(/^\$\{configDir\}/, () => folder);
  const locate = (target: string): string => relative(tree, resolve(fill(baseUrl ?? pathsFolder), fill(target)));
  const rank = (pattern: string): number => (pattern.includes("*") ? pattern.indexOf("*") : Number.MAX_SAFE_INTEGER);
  const named = Object.entries(fieldsOf(paths)).sort(([a], [b]) => rank(b) - rank(a));
  // A pattern that matches every name must not hide an installed package behind a file of the same name.
  return [...named, ...(baseUrl ? [["*", "*"] as const] : [])].map(([pattern, targets]) => ({
    pattern,
    targets: listStrings(targets).map(locate),
    isFallback: pattern === "*",
  }));
}
