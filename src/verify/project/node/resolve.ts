import { statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { findScopes, type Scope } from "./settings.ts";

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".json"];

export interface ModuleTree {
  root: string;
  scopes: Scope[];
}

/** The file that an alias gives an import, before Node looks for it. `importer` and the result are absolute. */
export function resolveFirst(sources: ModuleTree, specifier: string, importer: string): string | undefined {
  return resolveAlias(sources, specifier, importer, false);
}

/** What an import means to TypeScript or a bundler, where Node finds nothing. */
export function resolveFallback(sources: ModuleTree, specifier: string, importer: string): string | undefined {
  if (isPath(specifier))
    return findModuleFile(resolve(dirname(importer), specifier), /(?:^|\/)\.{0,2}$/.test(specifier));
  return resolveAlias(sources, specifier, importer, true);
}

/** The file that a path means when it may lack its extension, name a folder, or say `.js` for `.ts`. */
export function findModuleFile(path: string, isFolder = false): string | undefined {
  return listModuleFiles(path, isFolder).find(isFile);
}

/** The files that `findModuleFile` looks for, in order. */
export function listModuleFiles(path: string, isFolder = false): string[] {
  const typed = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  const files = isFolder ? [] : [path, typed, `${typed}x`, ...ENDINGS.map((ending) => path + ending)];
  const indexes = ENDINGS.map((ending) => join(path, `index${ending}`));
  return [...files, ...indexes].filter((file) => !isDeclarationFile(file));
}

/** The paths that aliases give an import. They and `importer` are from the project's root. */
export function listAliasedPaths(scopes: Scope[], specifier: string, importer: string, isFallback: boolean): string[] {
  if (isPath(specifier) || isBuiltin(specifier)) return [];
  return findScopes(scopes, importer)
    .flatMap(({ aliases = [] }) => aliases)
    .flatMap((alias) => {
      const matched = (alias.isFallback ?? false) === isFallback ? matchPattern(alias.pattern, specifier) : undefined;
      return matched === undefined ? [] : alias.targets.map((target) => target.split("*").join(matched));
    });
}

export function isPath(specifier: string): boolean {
  return /^(?:\.\.?(?:\/|$)|\/)/.test(specifier);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

export function isSourceUnder(root: string, path: string): boolean {
  return path.startsWith(`${root}/`) && !path.includes("/node_modules/", root.length);
}

function resolveAlias({ root, scopes }: ModuleTree, specifier: string, importer: string, isFallback: boolean) {
  if (!isSourceUnder(root, importer)) return undefined;
  for (const path of listAliasedPaths(scopes, specifier, relative(root, importer), isFallback)) {
    const file = findModuleFile(join(root, path));
    if (file && file !== importer) return file;
  }
  return undefined;
}

/** The text that the pattern's `*` stands for. */
function matchPattern(pattern: string, specifier: string): string | undefined {
  const [before = "", after] = pattern.split("*");
  if (after === undefined) return pattern === specifier ? "" : undefined;
  const fits = specifier.length >= pattern.length - 1 && specifier.startsWith(before) && specifier.endsWith(after);
  return fits ? specifier.slice(before.length, specifier.length - after.length) : undefined;
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
