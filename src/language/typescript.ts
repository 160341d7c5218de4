import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { hasKind } from "./node.ts";
import { changesNarrowing } from "./typescript-narrowing.ts";

const TYPE_LEVEL = [
  "type_annotation",
  "type_alias_declaration",
  "interface_declaration",
  "ambient_declaration",
  "enum_declaration",
];

/** Its grammars extend JavaScript's, and it runs as JavaScript once its types are stripped. */
export const typescript: Language = {
  ...javascript,
  name: "TypeScript",
  extensions: { ".ts": "TypeScript", ".mts": "TypeScript", ".cts": "TypeScript", ".tsx": "Tsx" },
  // As in `export { _null as null }` and `<in T>`.
  grammarGaps: ["export_clause", "type_parameters"],
  breaksBuild: (_, node, code) => changesNarrowing(node, code),
  files: { buildOutput: [] },
  syntax: { ...javascript.syntax, isExempt: (node) => hasKind(node, TYPE_LEVEL) || javascript.syntax.isExempt(node) },
};
