// Which declaration a name in Go refers to, and the types that can be read off the text.
import type { Variable } from "./language.ts";
import { fieldOf, hasKind, hasToken, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { contains, rangeOf } from "./slip.ts";

export const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];
export const SCOPES = [
  "statement_list",
  "if_statement",
  "for_statement",
  "for_clause",
  "expression_switch_statement",
  "type_switch_statement",
  "communication_case",
];
const LITERAL_TYPES: Record<string, string> = {
  int_literal: "int",
  float_literal: "float64",
  interpreted_string_literal: "string",
  raw_string_literal: "string",
  true: "bool",
  false: "bool",
};

/** The identifiers that a statement, a clause or a parameter declares, or with `:=` may declare. */
export function listDeclared(node: MaybeNode): SyntaxNode[] {
  if (!node) return [];
  switch (kindOf(node)) {
    case "short_var_declaration":
    case "range_clause":
    case "receive_statement":
      return hasToken(node, ":=") ? partsOf(fieldOf(node, "left")) : [];
    case "var_declaration":
    case "var_spec_list":
    case "const_declaration":
    case "parameter_list":
    case "labeled_statement":
      return partsOf(node).flatMap(listDeclared);
    case "var_spec":
    case "const_spec":
    case "parameter_declaration":
    case "variadic_parameter_declaration":
      return partsOf(node).filter((part) => part.is("identifier"));
    case "for_clause":
      return listDeclared(fieldOf(node, "initializer"));
    // The `v` of `switch v := x.(type)`.
    case "expression_list":
      return partsOf(node);
    default:
      return [];
  }
}

/** The identifier that declares this one. Nothing for a name of the package, an import or a built-in. */
export function findDeclaration(mention: SyntaxNode): SyntaxNode | undefined {
  const [name, [at]] = [mention.text(), rangeOf(mention)];
  const pick = (statements: MaybeNode[]): SyntaxNode | undefined =>
    statements.flatMap(listDeclared).find((one) => one.text() === name);
  const inSignature = (owner: MaybeNode): SyntaxNode | undefined =>
    pick(["receiver", "parameters", "result"].map((field) => fieldOf(owner, field)));
  for (const outer of mention.ancestors()) {
    let found: SyntaxNode | undefined;
    if (hasKind(outer, FUNCTIONS)) found = inSignature(outer);
    else if (hasKind(outer, SCOPES) && !isSwitchedOn(mention, outer)) {
      // A function's signature is in the same scope as its body, so `:=` there reuses a parameter.
      const owner = outer.parent()?.parent();
      const isInScope = (part: SyntaxNode): boolean =>
        rangeOf(part)[1] <= at || (part.range().start.index <= at && declares(part, mention));
      found = (hasKind(owner, FUNCTIONS) ? inSignature(owner) : undefined) ?? pick(partsOf(outer).filter(isInScope));
    }
    if (found) return found;
  }
  return undefined;
}

/** Every other mention of the variable that this identifier declares. */
export function findUses(declaration: SyntaxNode): SyntaxNode[] {
  const owner = declaration.ancestors().find((outer) => hasKind(outer, FUNCTIONS));
  return (owner ? nodesOfKind(owner, ["identifier"]) : []).filter(
    (one) =>
      one.text() === declaration.text() &&
      one.id() !== declaration.id() &&
      findDeclaration(one)?.id() === declaration.id(),
  );
}

/** Whether the compiler is sure to count this mention as a use. The key in `T{name: 1}` may be a field. */
export function isRead(mention: SyntaxNode): boolean {
  const [list, outer] = mention.ancestors();
  if (hasKind(list, ["inc_statement", "dec_statement"])) return false;
  return fieldOf(outer, "left", "key")?.id() !== list?.id() || kindOf(outer) === "binary_expression";
}

export function isParameter(declaration: SyntaxNode): boolean {
  return kindOf(declaration.parent()).endsWith("parameter_declaration");
}

export function readVariables(node: SyntaxNode): Variable[] {
  return listDeclared(node).map((name) => {
    const declaration = findDeclaration(name) ?? name;
    return { name: name.text(), type: readDeclaredType(declaration), value: findFirstValue(declaration)?.text() };
  });
}

/** Nothing unless the type is certain. */
export function inferType(node: MaybeNode): string | undefined {
  if (!node) return undefined;
  if (node.is("composite_literal")) return fieldOf(node, "type")?.text();
  if (kindOf(node) === "identifier") {
    const declaration = findDeclaration(node);
    return declaration && readDeclaredType(declaration);
  }
  if (kindOf(node) !== "call_expression") return LITERAL_TYPES[kindOf(node)];
  const callee = fieldOf(node, "function")?.text() ?? "";
  if (/^(?:len|cap|strings\.(?:Last)?Index\w*)$/.test(callee)) return "int";
  if (/^(?:fmt\.Sprintf|strings\.(?:Trim\w*|To\w+|Join|Replace\w*))$/.test(callee)) return "string";
  if (/^(?:string|u?int\d*|float\d+)$/.test(callee)) return callee;
  return callee === "make" ? partsOf(fieldOf(node, "arguments"))[0]?.text() : undefined;
}

function readDeclaredType(declaration: SyntaxNode): string | undefined {
  const outer = declaration.parent();
  if (declaration.text() === "_" || kindOf(outer) === "const_spec") return undefined;
  const written = fieldOf(outer, "type")?.text();
  if (written) return kindOf(outer) === "variadic_parameter_declaration" ? `[]${written}` : written;
  return inferType(findFirstValue(declaration));
}

function findFirstValue(declaration: SyntaxNode): SyntaxNode | undefined {
  const statement = declaration.ancestors().find((outer) => !outer.is("expression_list"));
  if (!hasKind(statement, ["short_var_declaration", "var_spec"])) return undefined;
  const [names, values] = [listDeclared(statement), partsOf(fieldOf(statement, "right", "value"))];
  return names.length === values.length ? values[names.findIndex((one) => one.id() === declaration.id())] : undefined;
}

function declares(statement: SyntaxNode, mention: SyntaxNode): boolean {
  return listDeclared(statement).some((one) => one.id() === mention.id());
}

/** In `switch x := x.(type)`, the second `x` is still the outer one. */
function isSwitchedOn(mention: SyntaxNode, statement: SyntaxNode): boolean {
  const value = statement.is("type_switch_statement") ? fieldOf(statement, "value") : undefined;
  return value !== undefined && contains(rangeOf(value), mention);
}
