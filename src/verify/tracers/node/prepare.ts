import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { messageOf } from "../../../input/error.ts";
import { loadParser, type Parse } from "../../../language/syntax.ts";
import { findAppFiles } from "../../project/app-files.ts";
import {
  isDeclarationFile,
  isSourceUnder,
  type ModuleTree,
  resolveFallback,
  resolveFirst,
} from "../../project/node/resolve.ts";
import { readScopes } from "../../project/node/scopes.ts";
import { isTreeFile } from "../../project/tree.ts";
import type { TracerInput } from "../../trace.ts";
import { compileModule, needsCompiling, toCommonJs } from "./compile/index.ts";
import { instrument } from "./instrument.ts";
import { commonJsPath, NEEDS_STRIPPING, needsHooksPath, type Prepared, preparedPath, scopesPath } from "./layout.ts";

/** In a project with more typed files than this, only those that a target or an application imports are compiled ahead. */
const MAX_COMPILED_AHEAD = 100;
const IMPORTED = /\b(?:require\(|import\(|import ?|from ?)["']([^"'\n]{1,300})["']/g;

/**
 * Fills `into`, which becomes `Order.stripped`. Every JavaScript target needs it, typed or not. It may be called again
 * with more targets, and does no work twice. `installedIn` is the folder that has the node_modules of `root`.
 */
export async function prepareNode(
  root: string,
  files: readonly string[],
  targets: readonly TracerInput["target"][],
  into: string,
  installedIn = root,
): Promise<void> {
  const parse = await loadParser();
  if (!existsSync(scopesPath(into)))
    save(scopesPath(into), JSON.stringify(readScopes(parse, root, files, installedIn)));
  const sources: ModuleTree = { root, scopes: JSON.parse(readFileSync(scopesPath(into), "utf8")) };
  const typed = files.filter((file) => NEEDS_STRIPPING.test(file));
  const starts = [...findAppFiles(root, [...files]), ...(typed.length > MAX_COMPILED_AHEAD ? [] : typed)];
  const reached = new Set([...targets.map(({ file }) => file), ...starts]);
  for (const file of reached) {
    for (const [, specifier = ""] of prepareFile(parse, sources, file, into).matchAll(IMPORTED)) {
      const importer = join(root, file);
      const path = resolveFirst(sources, specifier, importer) ?? resolveFallback(sources, specifier, importer);
      if (path && isSourceUnder(root, path)) reached.add(relative(root, path));
    }
  }
  for (const target of targets) {
    const path = preparedPath(into, target);
    if (!existsSync(path)) save(path, JSON.stringify(prepareTarget(parse, sources, target)));
  }
}

/** Compiles a file if it needs it, and returns the code whose imports are still to be followed. */
function prepareFile(parse: Parse, { root, scopes }: ModuleTree, file: string, into: string): string {
  if (!/\.[cm]?[jt]sx?$/.test(file) || isDeclarationFile(file) || existsSync(join(into, file))) return "";
  if (!isTreeFile(root, file)) return "";
  const written = readSource(join(root, file));
  if (!needsCompiling(parse, file, written)) return written;
  const source = compileOrThrowLater(() => compileModule(parse, scopes, file, written));
  save(join(into, file), source);
  if (!NEEDS_STRIPPING.test(file) && source.includes("import.meta.env")) save(needsHooksPath(into), "");
  save(
    commonJsPath(into, file),
    compileOrThrowLater(() => toCommonJs(parse, source, file)),
  );
  return source;
}

function prepareTarget(parse: Parse, { root, scopes }: ModuleTree, target: TracerInput["target"]): Prepared {
  if (!isTreeFile(root, target.file))
    return { unresolved: `${target.file} cannot be read: it is no file of the project` };
  try {
    const written = readSource(join(root, target.file));
    const isCompiled = needsCompiling(parse, target.file, written);
    const source = isCompiled ? compileModule(parse, scopes, target.file, written) : written;
    const found = instrument(parse("JavaScript", source), source, target);
    if (!found) return { unresolved: `${target.file} has no function ${target.name} at line ${target.lines[0]}` };
    return isCompiled ? { ...found, commonJs: toCommonJs(parse, found.source, target.file) } : found;
  } catch (error) {
    return { unresolved: `${target.file} cannot be read: ${messageOf(error)}` };
  }
}

/** A file that does not parse fails only the probes that load it. */
function compileOrThrowLater(compile: () => string): string {
  try {
    return compile();
  } catch (error) {
    return `throw new SyntaxError(${JSON.stringify(messageOf(error))});`;
  }
}

function readSource(path: string): string {
  return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
}

function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
