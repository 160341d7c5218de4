import type { Sources } from "../sources.ts";

/** A file of the tree that the target's file imports. */
export interface Imported {
  file: string;
  source: string;
}

const MAX_IMPORTS = 20;
const MAX_SOURCE = 200_000;
const PYTHON = /^[ \t]*(?:from +([\w.]+) +import +\(?\s*([\w, ]{0,200})|import +([\w.]+))/gm;
const JAVASCRIPT = /(?:from ?|require\()['"]([^'"\n]{1,200})['"]/g;

/** Reads the project's own modules that a file imports directly, since the dangerous call may be in one. */
export function readImports(importer: string, { language, read, findModule }: Sources): Imported[] {
  const list = language === "python" ? listPythonImports : listScriptImports;
  const files = new Set(list(read(importer)).flatMap((written) => findModule(written, importer) ?? []));
  return [...files]
    .map((file) => ({ file, source: read(file) }))
    .filter(({ file, source }) => file !== importer && source.length <= MAX_SOURCE)
    .slice(0, MAX_IMPORTS);
}

/** A name that is imported from a package may itself be a module. */
function listPythonImports(source: string): string[] {
  return [...source.matchAll(PYTHON)].flatMap(([, from, names = "", whole]) => {
    const written = from ?? whole ?? "";
    const prefix = written.endsWith(".") ? written : `${written}.`;
    return [written, ...(names.match(/\w+/g) ?? []).map((name) => prefix + name)];
  });
}

function listScriptImports(source: string): string[] {
  return [...source.matchAll(JAVASCRIPT)].map(([, written = ""]) => written);
}
