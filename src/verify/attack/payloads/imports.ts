import { posix } from "node:path";
import type { RuntimeName } from "../../../language/definition.ts";
import type { Target } from "../../target.ts";

/** A file of the tree that the target's file imports. */
export interface Imported {
  file: string;
  source: string;
}

const MAX_IMPORTS = 20;
const MAX_SOURCE = 200_000;
const PYTHON = /^[ \t]*(?:from +([\w.]+) +import +\(?\s*([\w, ]{0,200})|import +([\w.]+))/gm;
const JAVASCRIPT = /(?:from ?|require\()['"](\.[^'"\n]{0,200})['"]/g;
const ENDINGS = ["", ".ts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js"];
/** Each lists every path that the imports of a source in `folder` may mean. */
const IMPORT_PATHS: Record<RuntimeName, (folder: string, source: string) => string[]> = {
  python: pythonPaths,
  javascript: javascriptPaths,
};

/** Reads the project's own modules that the target's file imports directly, since the dangerous call may be in one. */
export function readImports(
  { file, language }: Pick<Target, "file" | "language">,
  source: string,
  read: (file: string) => string | undefined,
): Imported[] {
  const paths = IMPORT_PATHS[language](posix.dirname(file), source);
  return [...new Set(paths)]
    .flatMap((path) => {
      const text = path !== file && /\.(?:py|[cm]?[jt]s)$/.test(path) ? read(path) : undefined;
      return text === undefined || text.length > MAX_SOURCE ? [] : [{ file: path, source: text }];
    })
    .slice(0, MAX_IMPORTS);
}

function pythonPaths(folder: string, source: string): string[] {
  return [...source.matchAll(PYTHON)].flatMap(([, from, names = "", whole]) => {
    const written = from ?? whole ?? "";
    const module = written.replace(/^\.+/, "");
    const dots = written.length - module.length;
    const bases = dots > 0 ? [posix.join(folder, "../".repeat(dots - 1))] : [folder, ".", "src"];
    return bases.flatMap((base) => {
      const path = posix.join(base, ...module.split("."));
      return [
        `${path}.py`,
        ...["__init__", ...(names.match(/\w+/g) ?? [])].map((name) => posix.join(path, `${name}.py`)),
      ];
    });
  });
}

function javascriptPaths(folder: string, source: string): string[] {
  return [...source.matchAll(JAVASCRIPT)].flatMap(([, written = ""]) => {
    const path = posix.join(folder, written);
    return [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  });
}
