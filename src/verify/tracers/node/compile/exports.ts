import { partsOf, type SyntaxNode } from "../../../../language/node.ts";
import { applyEdits, replaceNode } from "./edit.ts";

const PROLOGUE = 'Object.defineProperty(exports, "__esModule", {value: true});';
const TYPE_EXPORT = /^export (?:declare )?(?:interface|type) (?:([\w$]+)|\{([^{}]*)\})/gm;

/** Exports each type's name with no value, so that another module's `export { Name } from` still links. */
export function exportTypeNames(written: string, compiled: string): string {
  const listed = [...written.matchAll(TYPE_EXPORT)].flatMap(([, name, list]) => name ?? list?.split(",") ?? []);
  if (listed.length === 0 || /\bmodule\.exports\b/.test(compiled)) return "";
  const words = new Set(compiled.replace(/^[ \t]*(?:\/\/|\/?\*).*/gm, "").match(/[\w$]+/g));
  const names = new Set(listed.map((item) => item.trim().split(" ").at(-1) ?? ""));
  const absent = [...names].filter((name) => /^[\w$]+$/.test(name) && !words.has(name));
  return absent.length === 0
    ? ""
    : `\n;const $ocType = undefined; export { ${absent.map((name) => `$ocType as ${name}`)} };`;
}

/** Gives each exported variable a statement of its own. */
export function splitExports(root: SyntaxNode, source: string): string {
  const edits = partsOf(root).flatMap((statement) => {
    const [keyword, ...rest] = statement.field("declaration")?.children() ?? [];
    return rest
      .filter((part) => part.kind() === ",")
      .map((comma) => replaceNode(comma, `; export ${keyword?.text()} `));
  });
  return applyEdits(source, edits);
}

/**
 * Modules that import each other see each other half loaded. As in ES modules, every export then has its name already,
 * and a function has its value. Without this, `export *` would leave them out for good.
 */
export function declareExportsFirst(commonJs: string): string {
  if (!commonJs.includes(PROLOGUE)) return commonJs;
  const assigned = [...commonJs.matchAll(/(?<![\w$.])exports\.([\w$]+) = (?:([\w$]+);)?/g)];
  const forwarded = [...commonJs.matchAll(/_createNamedExportFrom\([\w$]+, '([\w$]+)'/g)];
  const functions = new Set(
    [...commonJs.matchAll(/(?:^|[;}]) {0,3}(?:async )?function\*? ?\*?([\w$]+) ?\(/gm)].map(([, name]) => name),
  );
  const declarations = [...assigned, ...forwarded].map(([, name, local]) =>
    local && functions.has(local)
      ? `try{exports.${name}=${local}}catch{exports.${name}=undefined}`
      : `exports.${name}=undefined;`,
  );
  return commonJs.replace(PROLOGUE, () => PROLOGUE + declarations.join(""));
}
