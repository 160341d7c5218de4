import { basename, join } from "node:path";
import type { Parse } from "../../../language/syntax.ts";
import { readPackageScope, readPackages } from "./packages.ts";
import type { Scope } from "./settings.ts";
import { readToolConfig, TOOLS } from "./tool-config.ts";
import { type FindPackage, readTsconfig } from "./tsconfig.ts";

const TSCONFIGS = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];

/** Reads how a project's modules are found and compiled. Of two scopes for one folder, the earlier has priority. */
export function readScopes(parse: Parse, tree: string, listed: readonly string[], installedIn = tree): Scope[] {
  const files = listed.filter((file) => !/(?:^|\/)node_modules\//.test(file));
  const packages = readPackages(tree, files);
  const findPackage: FindPackage = (specifier, from) => [
    ...packages
      .filter(({ manifest }) => `${specifier}/`.startsWith(`${manifest.name}/`))
      .map(({ folder, manifest }) => join(tree, folder, specifier.slice(String(manifest.name).length))),
    ...[from.replace(tree, () => installedIn), installedIn].map((folder) => join(folder, "node_modules", specifier)),
  ];
  const tsconfigs = TSCONFIGS.flatMap((name) => files.filter((file) => basename(file) === name));
  const toolConfigs = [
    ...TOOLS.flatMap((tool) => files.filter((file) => isConfig(basename(file), tool))),
    ...packages.filter(({ manifest }) => manifest.jest).map(({ folder }) => join(folder, "package.json")),
  ];
  return [
    ...tsconfigs.flatMap((file) => readTsconfig(tree, file, findPackage)),
    ...toolConfigs.map((file) => readToolConfig(parse, tree, file)),
    ...packages.map((owner) => readPackageScope(tree, owner, packages)),
  ];
}

function isConfig(name: string, tool: string): boolean {
  return name.startsWith(`${tool}.config.`) && /\.(?:[cm]?[jt]s|json)$/.test(name);
}
