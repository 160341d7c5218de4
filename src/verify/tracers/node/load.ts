import fs from "node:fs";
import Module from "node:module";
import { dirname, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { run, targetContext } from "./attribution.ts";
import * as esmHooks from "./esm-hooks.ts";
import { type Callable, field } from "./hook.ts";
import { commonJsPath, type Instrumented, importCandidates, NEEDS_STRIPPING } from "./layout.ts";
import { hookPackage } from "./sinks/packages.ts";
import { attributeChanges, watchModule } from "./watch.ts";

type Loaded = { exports: unknown; load(path: string): void; _compile(text: string, path: string, as: string): void };
const loader = Module as unknown as {
  new (id: string): Loaded;
  prototype: Loaded;
  _resolveFilename: Callable;
  _extensions: Record<string, (module: Loaded, path: string) => void>;
  registerHooks?(hooks: object): void;
};

const NEEDS_HOOKS = /^ERR_(?:MODULE_NOT_FOUND|UNKNOWN_FILE_EXT|UNSUPPORTED_|REQUIRE_|PACKAGE_PATH_NOT|IMPORT_A)/;
const { readFileSync } = fs;
const loadFile = loader.prototype.load;
let sources: esmHooks.Sources | undefined;

/** JavaScript is instrumented in place, in the throw-away copy, so it needs no loader at all. */
export function installLoader(stripped: string, prepared: Instrumented): void {
  sources = { root: run.root, stripped, targetPath: run.targetPath, targetSource: prepared.source };
  if (prepared.commonJs === undefined) {
    fs.rmSync(run.targetPath);
    fs.writeFileSync(run.targetPath, prepared.source);
  }
  for (const extension of [".ts", ".mts", ".cts", ".tsx", ".jsx"]) {
    loader._extensions[extension] = (module, path) => {
      const given = path === run.targetPath ? prepared.commonJs : undefined;
      const source = given ?? readFileSync(commonJsPath(stripped, relative(run.root, path)), "utf8");
      if (/\bimport\(/.test(source)) hookImports();
      module._compile(withImportMeta(source, path), path, "commonjs");
    };
  }
  resolveAsTypeScript();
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

/** Before Node 22.15 hooks cost a thread, so they are used only where the plain way fails. */
export async function loadTarget(path = run.targetPath): Promise<{ exports: unknown }> {
  const url = pathToFileURL(path).href;
  try {
    return { exports: NEEDS_STRIPPING.test(url) ? Module.createRequire(url)(path) : await import(url) };
  } catch (error) {
    const mayAwait = error instanceof SyntaxError && NEEDS_STRIPPING.test(url);
    if (!mayAwait && !NEEDS_HOOKS.test(String(field(error, "code")))) throw error;
    hookImports();
    return { exports: await import(`${url}?hooked`) };
  }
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
  const data = sources;
  sources = undefined;
  if (!data) return;
  if (!loader.registerHooks) {
    Module.register("./esm-hooks.js", import.meta.url, { data });
    return;
  }
  esmHooks.initialize(data);
  // These hooks see `require` too, which the extensions above already serve.
  const forImports = (hook: typeof esmHooks.load) => (name: string, given: { conditions: string[] }, next: Callable) =>
    [...given.conditions].includes("require") ? next(name, given) : hook(name, given, next);
  loader.registerHooks({
    resolve: forImports(esmHooks.resolve as typeof esmHooks.load),
    load: forImports(esmHooks.load),
  });
}

function resolveAsTypeScript(): void {
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) => {
    try {
      return resolve.call(loader, request, ...rest);
    } catch (error) {
      for (const alternative of importCandidates(String(request))) {
        try {
          return resolve.call(loader, alternative, ...rest);
        } catch {}
      }
      throw error;
    }
  };
}

function withImportMeta(source: string, path: string): string {
  const meta: Record<string, string> = { url: pathToFileURL(path).href, dirname: dirname(path), filename: path };
  return source.replace(/(?<!["'`])\bimport\.meta\.(url|dirname|filename)\b/g, (_, key) => JSON.stringify(meta[key]));
}
