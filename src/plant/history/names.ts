// Which names a file declares and uses. It goes by the conventions that the grammars share, and resolves no types.
import { fieldOf, kindOf, type SyntaxNode } from "../../language/node.ts";
import { functionsAround, type Outline, type Span, spanOf } from "./outline.ts";

export interface Names {
  declared: Set<string>;
  /** Used where no declaration in the file reaches, as globals are. Each maps to how often. */
  unresolved: Map<string, number>;
  /** Declared, and never used within reach of that declaration. */
  unused: Map<string, number>;
}

const NAME = /^(?:(?:type_|package_|shorthand_property_)?identifier|shorthand_property_identifier_pattern)$/;
/** Nodes that only group the names on the left of a declaration. */
const GROUP = /_pattern$|^pattern_list$|^expression_list$|^as_pattern_target$/;
const DECLARES_NAME = /declarat|definition$|_item$|_spec$|parameter$|^enhanced_for|^resource$|^named_expression$/;
const DECLARES_LEFT = /^(?:assignment|short_var_declaration|range_clause|for_(?:in_)?(?:statement|clause))$/;
const IMPORT = /^(?:import_(?:from_)?statement|import_declaration|use_declaration)$/;

export function readNames(outline: Outline): Names {
  const { root, language, text } = outline.code;
  const declarations: (Span & { name: string; isUsed: boolean })[] = [];
  const uses: { name: string; at: number }[] = [];
  const declare = (name: string, at: number): void => {
    // A function's own name belongs to the scope around it.
    const scope = functionsAround(outline, at).findLast((one) => one.name !== name) ?? { start: 0, end: text.length };
    declarations.push({ name, start: scope.start, end: scope.end, isUsed: false });
  };
  function visit(node: SyntaxNode, isImport: boolean): void {
    const kind = kindOf(node);
    // Go names a package by the end of its path.
    const path = kind === "import_spec" && !fieldOf(node, "name") ? /(\w+)(?:[./]v\d+)?"$/.exec(node.text()) : null;
    if (path?.[1]) declare(path[1], 0);
    if (!NAME.test(kind)) for (const child of node.namedChildren()) visit(child, isImport || IMPORT.test(kind));
    else if (isImport || isDeclared(node)) declare(node.text(), spanOf(node).start);
    else if (!isField(node, ...language.syntax.memberFields)) uses.push({ name: node.text(), at: spanOf(node).start });
  }
  visit(root, false);
  const unresolved = uses.filter(({ name, at }) => {
    const reaching = declarations.filter((one) => one.name === name && one.start <= at && at < one.end);
    for (const one of reaching) one.isUsed = true;
    return reaching.length === 0;
  });
  return {
    declared: new Set(declarations.map(({ name }) => name)),
    unresolved: countNames(unresolved),
    unused: countNames(declarations.filter(({ isUsed }) => !isUsed)),
  };
}

/** The names that are more frequent in `after`. */
export function listIncreased(before: Map<string, number>, after: Map<string, number>): string[] {
  return [...after].flatMap(([name, count]) => (count > (before.get(name) ?? 0) ? name : []));
}

function isDeclared(node: SyntaxNode): boolean {
  const parent = node.parent();
  const kind = kindOf(parent);
  if (!parent || isField(node, "right", "value", "type")) return false;
  if (/parameters$|^typed_parameter$|^as_pattern_target$/.test(kind) || isField(node, "pattern", "parameter"))
    return true;
  if (GROUP.test(kind)) return isDeclared(parent);
  return (DECLARES_NAME.test(kind) && isField(node, "name")) || (DECLARES_LEFT.test(kind) && isField(node, "left"));
}

function isField(node: SyntaxNode, ...fields: string[]): boolean {
  const parent = node.parent();
  return fields.some((field) => parent?.fieldChildren(field).some((child) => child.id() === node.id()));
}

function countNames(items: { name: string }[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { name } of items) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}
