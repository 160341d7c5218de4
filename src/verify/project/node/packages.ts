import { dirname, join, relative } from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { type Fields, fieldsOf, isRecord, listStrings, stringOf } from "../../../input/json.ts";
import { readTreeFile } from "../tree.ts";
import { readJsonConfig } from "./config-file.ts";
import { findModuleFile, isDeclarationFile } from "./resolve.ts";
import type { Alias, Scope } from "./settings.ts";

const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out|esm|cjs|es)\/(?:(?:esm|cjs|es|commonjs|src)\/)?/;

export interface Package {
  /** From the project's root. */
  folder: string;
  manifest: Fields;
}

export function readPackages(tree: string, files: readonly string[]): Package[] {
  return files
    .filter((file) => /(?:^|\/)package\.json$/.test(file))
    .map((file) => ({ folder: dirname(file), manifest: readJsonConfig(tree, file) }));
}

/** The packages that an npm, yarn or pnpm workspace with its root at `owner` links by name. */
export function listMembers(tree: string, owner: Package, packages: Package[]): Package[] {
  const { workspaces } = owner.manifest;
  const globs = [
    ...listStrings(isRecord(workspaces) ? workspaces.packages : workspaces),
    ...readPnpmGlobs(tree, join(owner.folder, "pnpm-workspace.yaml")),
  ].filter((glob) => glob !== "");
  const matches = (folder: string, glob: string): boolean =>
    picomatch.isMatch(folder, join(owner.folder, glob.replace(/^!/, ""), "."));
  return packages.filter(({ folder }) => globs.findLast((glob) => matches(folder, glob))?.startsWith("!") === false);
}

/** A package's own name, its `imports`, and the names of its workspace's members. */
export function readPackageScope(tree: string, owner: Package, packages: Package[]): Scope {
  const imports = Object.entries(fieldsOf(owner.manifest.imports)).map(([pattern, value]) => ({
    pattern,
    targets: listTargets(owner, listStrings(value)),
    isFallback: true,
  }));
  const members = listMembers(tree, owner, packages).flatMap((member) => listExports(tree, member));
  const own = listExports(tree, owner).map((alias) => ({ ...alias, isFallback: true }));
  const entry = own[0]?.targets.map((target) => findModuleFile(join(tree, target))).find(Boolean);
  return { folder: owner.folder, aliases: [...imports, ...members, ...own], entry: entry && relative(tree, entry) };
}

/** The main module comes first. Where a built file is missing, the source is used, even if a stub would load it. */
function listExports(tree: string, member: Package): Alias[] {
  const { folder, manifest } = member;
  const name = stringOf(manifest.name);
  if (!name) return [];
  const subpaths = Object.entries(fieldsOf(manifest.exports)).filter(([subpath]) => subpath.startsWith("."));
  const main = subpaths.length > 0 ? fieldsOf(manifest.exports)["."] : manifest.exports;
  const declared: [string, unknown][] = [
    [".", main ?? [manifest.main, manifest.module]],
    ...subpaths.filter(([subpath]) => subpath !== "."),
    ["./*", "./*"],
  ];
  return declared.map(([subpath, value]) => {
    const files = listStrings(value).filter((file) => !isDeclarationFile(file));
    const isBuilt = files.every((file) => file.includes("*") || findModuleFile(join(tree, folder, file)));
    const usual = subpath === "." ? [...listStrings(manifest.source), "src/index", "src/main"] : [`src/${subpath}`];
    const [guessed, named] = [usual.map((file) => join(folder, file)), listTargets(member, files)];
    const built = named.filter((file) => !isBuilt && file !== join(folder, "index.js"));
    const targets = [...new Set([...(isBuilt ? named : built), ...guessed, ...named, join(folder, subpath)])];
    return { pattern: name + subpath.slice(1), targets, isFallback: isBuilt };
  });
}

/** Each file, then the sources that it may be built from. */
function listTargets({ folder }: Package, files: string[]): string[] {
  const stems = files
    .filter((file) => BUILD_FOLDER.test(file))
    .map((file) => file.replace(BUILD_FOLDER, "").replace(/(?:\.(?:esm|cjs|es|umd|min))?\.[cm]?js$/, ""));
  const sources = stems.flatMap((stem) => [`src/${stem}`, `source/${stem}`]);
  return [...files, ...sources, ...stems].map((file) => join(folder, file));
}

function readPnpmGlobs(tree: string, file: string): string[] {
  try {
    return listStrings(fieldsOf(parse(readTreeFile(tree, file), { logLevel: "error" })).packages);
  } catch {
    return [];
  }
}
