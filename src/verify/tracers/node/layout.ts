import { join } from "node:path";
import type { TracerInput } from "../../trace.ts";

/** The target's file, rewritten to report to the global named `hook`. */
export interface Instrumented {
  hook: string;
  source: string;
  /** For a file that had to be compiled: the same, as CommonJS. */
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

/** It exists if a file that Node would load without complaint has to be compiled all the same. */
export function needsHooksPath(stripped: string): string {
  return join(stripped, ".overclaim/needs-hooks");
}

export function scopesPath(stripped: string): string {
  return join(stripped, ".overclaim/scopes.json");
}
