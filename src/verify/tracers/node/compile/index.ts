import { transform } from "sucrase";
import { nodesOfKind } from "../../../../language/node.ts";
import type { Parse } from "../../../../language/syntax.ts";
import { findSetting, type Scope } from "../../../project/node/settings.ts";
import { NEEDS_STRIPPING } from "../layout.ts";
import { lowerDecorators } from "./decorators.ts";
import { declareExportsFirst, exportTypeNames, splitExports } from "./exports.ts";
import { lowerNamespaces } from "./namespaces.ts";

/** Whether Node cannot run the file as it is written. */
export function needsCompiling(parse: Parse, file: string, source: string): boolean {
  if (NEEDS_STRIPPING.test(file) || source.includes("import.meta.env")) return true;
  const mayHoldJsx = file.endsWith(".js") && /<\/[\w.]*>|\/>/.test(source);
  return mayHoldJsx && nodesOfKind(parse("JavaScript", source), ["jsx_element", "jsx_self_closing_element"]).length > 0;
}

/** Plain JavaScript with the same imports and exports, and with every line where it was. */
export function compileModule(parse: Parse, scopes: Scope[], file: string, written: string): string {
  const grammar = /\.[cm]?ts$/.test(file) ? "TypeScript" : "Tsx";
  let source = written;
  if (/^[ \t]*(?:export )?@\w/m.test(source)) source = lowerDecorators(parse(grammar, source), source);
  if (/^[ \t]*(?:export )?namespace \w/m.test(source)) source = lowerNamespaces(parse(grammar, source), source);
  const jsxImportSource = findSetting(scopes, file, "jsxImportSource");
  const jsxPragma = /@jsx (\w[\w.]*)/.exec(source)?.[1] ?? findSetting(scopes, file, "jsxFactory");
  const isClassic =
    !jsxImportSource && (jsxPragma !== undefined || /\b(?:import|as|const|var|let) React\b/.test(source));
  const { code } = transform(source, {
    transforms: grammar === "Tsx" ? ["typescript", "jsx"] : ["typescript"],
    disableESTransforms: true,
    keepUnusedImports: /\.m?js$/.test(file),
    jsxRuntime: isClassic ? "classic" : "automatic",
    jsxImportSource,
    jsxPragma,
    jsxFragmentPragma: findSetting(scopes, file, "jsxFragmentFactory"),
    production: true,
    filePath: file,
  });
  return code + exportTypeNames(source, code);
}

/** Turns the result of `compileModule` into CommonJS. */
export function toCommonJs(parse: Parse, source: string, file: string): string {
  const code = convertImports(source, file);
  // Sucrase exports only the first name of `export const a = 1, b = 2`, and leaves the others undeclared.
  const hasList = /; exports\.[\w$]+ = [\w$]+\s?,/.test(code);
  return declareExportsFirst(hasList ? convertImports(splitExports(parse("JavaScript", source), source), file) : code);
}

function convertImports(source: string, file: string): string {
  const { code } = transform(source, {
    // With "typescript", a default import of a CommonJS module and `export =` work as they do in TypeScript.
    transforms: ["typescript", "imports"],
    disableESTransforms: true,
    keepUnusedImports: true,
    preserveDynamicImport: true,
    filePath: file,
  });
  return code;
}
