import { join } from "node:path";
import type { TracerInput } from "../../trace.ts";

/** The target's file, rewritten to report to the global named `hook`. */
export interface Instrumented {
  hook: string;
  source: string;
  /** For TypeScript: the same, as CommonJS. */
  commonJs?: string;
  /** By statement, the lines that it owns. The first entry is the function itself. */
  lines: number[][];
  names: string[];
}

export type Prepared = Instrumented | { unresolved: string };

export const NEEDS_STRIPPING = /\.(?:[cm]?ts|[jt]sx)$/;

export function commonJsPath(stripped: string, file: string): string {
  return join(stripped, ".overclaim/commonjs", file);
}

export function preparedPath(stripped: string, { file, name, lines }: TracerInput["target"]): string {
  return join(stripped, ".overclaim/targets", file, `${lines[0]}-${encodeURIComponent(name).slice(-200)}.json`);
}

/** What a relative import may mean to TypeScript or a bundler, when no file has exactly that name. */
export function importCandidates(specifier: string): string[] {
  if (!/^(?:\.\.?(?:\/|$)|\/|file:)/.test(specifier)) return [];
  const typed = specifier.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  if (typed !== specifier) return [typed, `${typed}x`];
  const endings = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".json"];
  return [specifier, `${specifier.replace(/\/$/, "")}/index`].flatMap((stem) => endings.map((end) => stem + end));
}
