import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { importCandidates, NEEDS_STRIPPING } from "./layout.ts";

export interface Sources {
  root: string;
  stripped: string;
  targetPath: string;
  targetSource: string;
}

type Next = (specifier: string, context: unknown) => unknown;

let sources: Sources;

/** These hooks never await, so they serve both the loader thread and Node's newer hooks in the same thread. */
export function initialize(given: Sources): void {
  sources = given;
}

export function resolve(specifier: string, context: { parentURL?: string }, next: Next): unknown {
  const alternatives = context.parentURL?.startsWith("file:") ? importCandidates(specifier) : [];
  const exists = (name: string): boolean => existsSync(new URL(name, context.parentURL));
  if (alternatives.length === 0 || (/\.\w+$/.test(specifier) && exists(specifier))) return next(specifier, context);
  return next(alternatives.find(exists) ?? specifier, context);
}

export function load(url: string, context: { conditions?: Iterable<string> }, next: Next): unknown {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  const copy = join(sources.stripped, relative(sources.root, path));
  const isImport = [...(context.conditions ?? [])].includes("import");
  if (isImport && path.endsWith(".json")) {
    const source = `export default JSON.parse(${JSON.stringify(readFileSync(path, "utf8").replace(/^\uFEFF/, ""))})`;
    return { format: "module", source, shortCircuit: true };
  }
  if (!NEEDS_STRIPPING.test(path) || !path.startsWith(`${sources.root}/`) || !existsSync(copy))
    return next(url, context);
  const source = path === sources.targetPath ? sources.targetSource : readFileSync(copy, "utf8");
  const isCommonJs = path.endsWith(".cts") || (/\bmodule\.exports\b/.test(source) && !/^\s?export\b/m.test(source));
  return {
    format: "module",
    source: isCommonJs ? reexportCommonJs(source) : withCommonJsNames(source),
    shortCircuit: true,
  };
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
  const names = [...new Set([...words].map((match) => match[1]))].filter((name) => name !== "default");
  const required = 'process.getBuiltinModule("module").createRequire(import.meta.url)(import.meta.filename)';
  const named = names.map((name, n) => `const $${n} = all.${name}; export { $${n} as ${name} };`);
  return `const all = ${required}; export default all.__esModule ? all.default : all; ${named.join("")}`;
}
