import fs from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { isSourceUnder, type ModuleTree } from "../../project/node/resolve.ts";
import type { Scope } from "../../project/node/settings.ts";
import { commonJsPath, type Instrumented, NEEDS_STRIPPING } from "./layout.ts";

/** What both loaders, that of `require` and that of `import`, know of the project. */
export interface LoadedProject extends ModuleTree {
  stripped: string;
  targetPath: string;
  target: Pick<Instrumented, "source" | "commonJs">;
}

type OnDemand = { compileOnDemand(scopes: Scope[], file: string, written: string, asCommonJs: boolean): string };

const { existsSync, readFileSync } = fs;

/** The JavaScript that stands in for a file, or nothing if Node can run the file itself. */
export function readCompiled(project: LoadedProject, path: string, asCommonJs: boolean): string | undefined {
  const { root, stripped, target } = project;
  if (path === project.targetPath) return target.commonJs && (asCommonJs ? target.commonJs : target.source);
  const file = relative(root, path);
  const copy = asCommonJs ? commonJsPath(stripped, file) : join(stripped, file);
  if (isSourceUnder(root, path) && existsSync(copy)) return readFileSync(copy, "utf8");
  if (!NEEDS_STRIPPING.test(path)) return undefined;
  const { compileOnDemand }: OnDemand = createRequire(import.meta.url)("./compile/on-demand.js");
  return compileOnDemand(project.scopes, file, readFileSync(path, "utf8"), asCommonJs);
}

/** Gives `import.meta` the fields that Vite adds, for a run outside the browser. */
export function replaceBundlerMeta(source: string): string {
  const env = 'Object({ MODE: "test", DEV: true, PROD: false, SSR: false, BASE_URL: "/", ...globalThis.process.env })';
  return source.replace(/(?<!["'`])\bimport\.meta\.(env|hot|vitest)\b/g, (_, key) =>
    key === "env" ? env : "undefined",
  );
}
