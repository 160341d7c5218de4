// Which declaration a name in Java refers to, and the types that can be read off the text.
import type { Variable } from "./language.ts";
import { fieldOf, hasKind, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "./node.ts";
import { rangeOf } from "./slip.ts";

export const FUNCTIONS = [
  "method_declaration",
  "constructor_declaration",
  "compact_constructor_declaration",
  "lambda_expression",
];
export const BLOCKS = ["block", "constructor_body", "switch_block_statement_group"];

export interface Declaration extends Variable {
  isField: boolean;
  isFinal: boolean;
  /** False for a local variable that is declared with no value, and so may not be read everywhere. */
  isAssigned: boolean;
}

const SIZE = /\.(?:length|length\(\)|size\(\))$/;
const NUMBER = /^(?:byte|short|char|int|long|float|double|Integer|Long|Double)$/;

/** The variables of a declaration, a parameter, or the head of a `for (T x : xs)`. */
export function listDeclared(node: SyntaxNode): Declaration[] {
  const kind = kindOf(node);
  const hasDeclarators = ["local_variable_declaration", "field_declaration"].includes(kind);
  if (!hasDeclarators && !["formal_parameter", "enhanced_for_statement"].includes(kind)) return [];
  const written = fieldOf(node, "type")?.text();
  const isFinal = partsOf(node).some((part) => kindOf(part) === "modifiers" && /\bfinal\b/.test(part.text()));
  const declarators = hasDeclarators ? partsOf(node).filter((part) => kindOf(part) === "variable_declarator") : [node];
  return declarators.map((one) => {
    const value = hasDeclarators ? fieldOf(one, "value")?.text() : undefined;
    return {
      name: fieldOf(one, "name")?.text() ?? "",
      type: written === "var" ? undefined : `${written}${fieldOf(one, "dimensions")?.text() ?? ""}`,
      value,
      isField: kind === "field_declaration",
      isFinal,
      isAssigned: kind !== "local_variable_declaration" || value !== undefined,
    };
  });
}

/** The variable or field that `name` or `this.name` means. Nothing if it is inherited, or has no written type. */
export function findDeclaration(mention: MaybeNode): Declaration | undefined {
  const isOwnField = kindOf(mention) === "field_access" && kindOf(fieldOf(mention, "object")) === "this";
  if (!mention || (!isOwnField && kindOf(mention) !== "identifier")) return undefined;
  const name = (fieldOf(mention, "field") ?? mention).text();
  const [at] = rangeOf(mention);
  for (const outer of mention.ancestors()) {
    const isClass = hasKind(outer, ["class_body", "enum_body_declarations"]);
    if (isOwnField && !isClass) continue;
    const parameters = hasKind(outer, FUNCTIONS) ? fieldOf(outer, "parameters") : undefined;
    const parts = parameters ? partsOf(parameters) : partsOf(outer).filter((one) => isClass || rangeOf(one)[1] <= at);
    const heads = kindOf(outer) === "enhanced_for_statement" ? [outer] : [];
    const found = [...heads, ...parts.filter((one) => kindOf(one) !== "enhanced_for_statement")]
      .flatMap(listDeclared)
      .find((one) => one.name === name);
    if (found || isClass || parameters?.text().split(/\W+/).includes(name)) return found;
  }
  return undefined;
}

/** Nothing unless the type is certain. */
export function inferType(node: MaybeNode): string | undefined {
  if (kindOf(node) === "string_literal") return "String";
  if (
    kindOf(node) === "method_invocation" &&
    /^(?:toString|substring|to(?:Lower|Upper)Case|trim)$/.test(fieldOf(node, "name")?.text() ?? "")
  )
    return "String";
  return findDeclaration(node)?.type;
}

export function isNumber(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (kind === "parenthesized_expression") return partsOf(node).every(isNumber);
  if (kind === "binary_expression") return fieldOf(node, "operator")?.text() !== "+" || partsOf(node).every(isNumber);
  if (["field_access", "method_invocation"].includes(kind) && SIZE.test(node.text())) return true;
  return /(?:integer|floating_point)_literal$/.test(kind) || NUMBER.test(inferType(node) ?? "");
}
