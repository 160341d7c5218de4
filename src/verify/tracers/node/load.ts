import fs from "node:fs";
import Module from "node:module";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { resolveFallback, resolveFirst } from "../../project/node/resolve.ts";
import { findSetting } from "../../project/node/settings.ts";
import { describeAsset, isAsset, splitQuery } from "./assets.ts";
import { isProjectFile, run, targetContext } from "./attribution.ts";
import { type LoadedProject, readCompiled, replaceBundlerMeta } from "./compiled.ts";
import * as esmHooks from "./esm-hooks.ts";
import { defineConstants, installBrowser, usesBrowser } from "./globals.ts";
import { type Callable, field } from "./hook.ts";
import { commonJsPath, type Instrumented, NEEDS_STRIPPING, needsHooksPath, scopesPath } from "./layout.ts";
import { explainLoadFailure, lacksBrowser } from "./load-failure.ts";
import { hookPackage } from "./sinks/packages.ts";
import { attributeChanges, watchModule } from "./watch.ts";

type Loaded = { exports: unknown; load(path: string): void; _compile(text: string, path: string, as: string): void };
const loader = Module as unknown as {
  new (id: string): Loaded;
  prototype: Loaded;
  _resolveFilename: Callable;
  _cache: Record<string, unknown>;
  _extensions: Record<string, (module: Loaded, path: string) => void>;
  registerHooks?(hooks: object): void;
};

const NEEDS_HOOKS = /^ERR_(?:MODULE_NOT_FOUND|UNKNOWN_FILE_EXT|UNSUPPORTED_|REQUIRE_|PACKAGE_PATH_NOT|IMPORT_A)/;
const OUT_OF_ORDER =
  /Class extends value undefined|Cannot read properties of undefined|is not (?:a function|a constructor|iterable)|before initialization/;
const { existsSync } = fs;
const loadFile = loader.prototype.load;
let project: LoadedProject;
let areImportsHooked = false;

/** JavaScript is instrumented in place, in the throw-away copy, so it needs no loader at all. */
export function installLoader(stripped: string, prepared: Instrumented): void {
  const scopes = JSON.parse(fs.readFileSync(scopesPath(stripped), "utf8"));
  const target = { source: prepared.source, commonJs: prepared.commonJs };
  project = { root: run.root, scopes, stripped, targetPath: run.targetPath, target };
  defineConstants(project);
  if (prepared.commonJs === undefined) {
    fs.rmSync(run.targetPath);
    fs.writeFileSync(run.targetPath, prepared.source);
  }
  const loadJavaScript = loader._extensions[".js"];
  for (const extension of [".js", ".ts", ".mts", ".cts", ".tsx", ".jsx"]) {
    loader._extensions[extension] = (module, path) => {
      if (isAsset(path))
        return module._compile(
          `module.exports = { __esModule: true, default: ${describeAsset(path)} }`,
          path,
          "commonjs",
        );
      const source = readCompiled(project, path, true);
      if (source === undefined) return loadJavaScript?.(module, path);
      if (/\bimport\(/.test(source)) hookImports();
      module._compile(withImportMeta(replaceBundlerMeta(source), path), path, "commonjs");
    };
  }
  resolveAsProject();
  if (existsSync(needsHooksPath(stripped)) && prepared.commonJs === undefined) hookImports();
  loader.prototype.load = function (this: Loaded, path) {
    const isOutermost = run.loading === 0;
    if (isOutermost) attributeChanges(targetContext.getStore() ? "target" : "probe");
    run.loading++;
    try {
      Reflect.apply(loadFile, this, [path]);
      hookPackage(path, this.exports);
      watchModule(path, this.exports);
    } finally {
      run.loading--;
      if (isOutermost) attributeChanges("module");
    }
  };
}

/** Loads a file of the project, given by its absolute path. If it cannot, the error says what the user can do. */
export async function loadTarget(path = run.targetPath): Promise<{ exports: unknown }> {
  const scope = relative(run.root, path);
  if (findSetting(project.scopes, scope, "browser") && usesBrowser(project)) installBrowser(project);
  try {
    return await requireOrImport(path);
  } catch (error) {
    // Modules that import each other may load only in the order that the package's main module gives.
    const entry = findSetting(project.scopes, scope, "entry");
    const isOutOfOrder = entry && entry !== scope && isCompiled(path) && OUT_OF_ORDER.test(String(error));
    const mayRetry =
      !loader._cache[run.targetPath] && (isOutOfOrder || (lacksBrowser(error) && installBrowser(project)));
    if (!mayRetry) throw explainLoadFailure(project, error);
    for (const loaded of Object.keys(loader._cache)) if (isProjectFile(loaded)) delete loader._cache[loaded];
    if (isOutOfOrder) await requireOrImport(join(run.root, entry)).catch(() => {});
    return requireOrImport(path, "?again").catch((again) => Promise.reject(explainLoadFailure(project, again)));
  }
}

/** Before Node 22.15 hooks cost a thread, so they are used only where the plain way fails. */
async function requireOrImport(path: string, query = ""): Promise<{ exports: unknown }> {
  const url = pathToFileURL(path).href;
  try {
    return { exports: isCompiled(path) ? Module.createRequire(url)(path) : await import(url + query) };
  } catch (error) {
    // The syntax may be a top-level await, or JSX in a file that this one imports.
    if (!(error instanceof SyntaxError) && !NEEDS_HOOKS.test(String(field(error, "code")))) throw error;
    hookImports();
    return { exports: await import(`${url}${query || "?"}hooked`) };
  }
}

/** The file of the project that an import in the target's file names. */
export function findImportedFile(specifier: string): string | undefined {
  return resolveFirst(project, specifier, run.targetPath) ?? resolveFallback(project, specifier, run.targetPath);
}

function isCompiled(path: string): boolean {
  if (path === run.targetPath) return project.target.commonJs !== undefined;
  return NEEDS_STRIPPING.test(path) || existsSync(commonJsPath(project.stripped, relative(run.root, path)));
}

/** Runs the script as the main module. It does not count as a module loading, during which no events are recorded. */
export async function loadScript(): Promise<void> {
  process.argv[1] = run.probePath;
  if (!run.probePath.endsWith(".cjs")) return void (await import(pathToFileURL(run.probePath).href));
  const main = new loader(".");
  Reflect.set(process, "mainModule", main);
  Reflect.apply(loadFile, main, [run.probePath]);
}

export function hookImports(): void {
  if (areImportsHooked) return;
  areImportsHooked = true;
  if (!loader.registerHooks) {
    Module.register("./esm-hooks.js", import.meta.url, { data: project });
    return;
  }
  esmHooks.initialize(project);
  // These hooks see `require` too, which the extensions above already serve.
  const forImports = (hook: typeof esmHooks.load) => (name: string, given: { conditions: string[] }, next: Callable) =>
    [...given.conditions].includes("require") ? next(name, given) : hook(name, given, next);
  loader.registerHooks({
    resolve: forImports(esmHooks.resolve as typeof esmHooks.load),
    load: forImports(esmHooks.load),
  });
}

function resolveAsProject(): void {
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (request, parent, ...rest) => {
    const importer = String(field(parent, "filename") ?? run.targetPath);
    const [name, query] = splitQuery(String(request));
    try {
      return resolve.call(loader, resolveFirst(project, name, importer) ?? name, parent, ...rest) + query;
    } catch (error) {
      const path = resolveFallback(project, name, importer);
      if (path) return path + query;
      // An asset may be one that the bundler serves from elsewhere, such as a public folder.
      if (isAsset(String(request)) && isCompiled(importer)) return join("/", String(request));
      throw error;
    }
  };
}

function withImportMeta(source: string, path: string): string {
  const meta: Record<string, string> = { url: pathToFileURL(path).href, dirname: dirname(path), filename: path };
  return source.replace(/(?<!["'`])\bimport\.meta\.(url|dirname|filename)\b/g, (_, key) => JSON.stringify(meta[key]));
}
