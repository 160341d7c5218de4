import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isPath, resolveFallback, resolveFirst } from "../../project/node/resolve.ts";
import { describeAsset, isAsset, splitQuery } from "./assets.ts";
import { type LoadedProject, readCompiled, replaceBundlerMeta } from "./compiled.ts";

type Next = (specifier: string, context: unknown) => unknown;

let project: LoadedProject;

/** These hooks never await, so they serve both the loader thread and Node's newer hooks in the same thread. */
export function initialize(given: LoadedProject): void {
  project = given;
}

export function resolve(specifier: string, context: { parentURL?: string }, next: Next): unknown {
  if (!context.parentURL?.startsWith("file:")) return next(specifier, context);
  const importer = fileURLToPath(context.parentURL);
  const [written, query] = splitQuery(specifier);
  const name = written.startsWith("file:") ? fileURLToPath(written) : written;
  const found = (path: string) => ({ url: pathToFileURL(path).href + query, shortCircuit: true });
  const recover = (error: unknown): unknown => {
    const path = resolveFallback(project, name, importer) ?? resolveAsRequire(name, importer);
    if (path ?? isAsset(specifier)) return found(path ?? `/${name}`);
    throw error;
  };
  const aliased = resolveFirst(project, name, importer);
  if (aliased) return found(aliased);
  try {
    const resolved = next(specifier, context);
    return resolved instanceof Promise ? resolved.catch(recover) : resolved;
  } catch (error) {
    return recover(error);
  }
}

/** Bundlers let an import name a package's file without its extension, as `require` does. */
function resolveAsRequire(name: string, importer: string): string | undefined {
  try {
    const path = isPath(name) ? "" : createRequire(importer).resolve(name);
    return isAbsolute(path) ? path : undefined;
  } catch {
    return undefined;
  }
}

export function load(url: string, context: object, next: Next): unknown {
  if (!url.startsWith("file:")) return next(url, context);
  const path = fileURLToPath(url);
  const asset = path + splitQuery(url)[1];
  if (isAsset(asset)) return { format: "module", source: `export default ${describeAsset(asset)}`, shortCircuit: true };
  if (path.endsWith(".json"))
    return { format: "module", source: exportJson(readFileSync(path, "utf8")), shortCircuit: true };
  const source = readCompiled(project, path, false);
  if (source === undefined) return next(url, context);
  const isCommonJs = path.endsWith(".cts") || (/\bmodule\.exports\b/.test(source) && !/^\s?export\b/m.test(source));
  return {
    format: "module",
    source: isCommonJs ? reexportCommonJs(source) : withCommonJsNames(replaceBundlerMeta(source)),
    shortCircuit: true,
  };
}

/** Bundlers also export an object's keys by name. */
function exportJson(written: string): string {
  const text = written.replace(/^\uFEFF/, "");
  const names = Object.keys(JSON.parse(text) ?? {}).filter((name) => /^[A-Za-z_]\w*$/.test(name) && name !== "default");
  return `const all = JSON.parse(${JSON.stringify(text)}); export default all; ${exportMembers(names)}`;
}

/** TypeScript that is compiled to CommonJS mixes `import` with `require` and `__dirname`. */
function withCommonJsNames(source: string): string {
  const values = {
    require: 'process.getBuiltinModule("module").createRequire(import.meta.url)',
    __dirname: "import.meta.dirname",
    __filename: "import.meta.filename",
  };
  const missing = Object.entries(values).filter(
    ([name]) =>
      source.includes(name) && !new RegExp(`(?:const|let|var|function|import|[{,]) ?${name} ?[=,}]`).test(source),
  );
  return missing.map(([name, value]) => `const ${name} = ${value};`).join("") + source.replace(/^#!/, "//");
}

function reexportCommonJs(source: string): string {
  const words = source.matchAll(/\b(?:exports\.|function |class |const )([A-Za-z_]\w*)/g);
  const names = [...new Set([...words].map((match) => match[1] ?? ""))].filter((name) => name !== "default");
  const required = 'process.getBuiltinModule("module").createRequire(import.meta.url)(import.meta.filename)';
  return `const all = ${required}; export default all.__esModule ? all.default : all; ${exportMembers(names)}`;
}

function exportMembers(names: string[]): string {
  return names.map((name, n) => `const $${n} = all.${name}; export { $${n} as ${name} };`).join("");
}
