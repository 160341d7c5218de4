import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../language/syntax.ts";

const FUNCTION =
  /^(?:(?:generator_)?function(?:_declaration|_expression|_definition)?|arrow_function|method_definition|lambda)$/;
const LOGICAL = ["&&", "||", "??", "and", "or"];

export interface Binary {
  left: SyntaxNode;
  operator: SyntaxNode;
  right: SyntaxNode;
}

/** Nothing for a chain such as Python's `a < b < c`. */
export function binaryOf(node: SyntaxNode | null | undefined): Binary | undefined {
  if (!node || !/^(?:binary_|boolean_|comparison_|augmented_)/.test(kindOf(node))) return undefined;
  const [left, operator, right, more] = node.children();
  return left && operator && right && !more ? { left, operator, right } : undefined;
}

export function isLogical(node: SyntaxNode | null | undefined): boolean {
  return LOGICAL.includes(binaryOf(node)?.operator.text() ?? "");
}

export function isNegation(node: SyntaxNode): boolean {
  return kindOf(node) === "not_operator" || (kindOf(node) === "unary_expression" && node.child(0)?.text() === "!");
}

export function functionOf(node: SyntaxNode): SyntaxNode | undefined {
  return node.ancestors().find((outer) => FUNCTION.test(kindOf(outer)));
}

/** The `if`, loop or conditional expression whose choice this node helps to make. */
export function branchOf(node: SyntaxNode): SyntaxNode | undefined {
  let inner = node;
  for (const outer of node.ancestors()) {
    const kind = kindOf(outer);
    if (kind === "if_clause") return outer;
    const condition = kind === "conditional_expression" ? partsOf(outer)[1] : fieldOf(outer, "condition");
    if (condition?.id() === inner.id()) return outer;
    if (kind !== "parenthesized_expression" && !isLogical(outer) && !isNegation(outer)) return undefined;
    inner = outer;
  }
  return undefined;
}

/** The node that gives a call its name: `max` in `Math.max(a, b)`. */
export function calleeOf(call: SyntaxNode): SyntaxNode | undefined {
  const callee = fieldOf(call, "function") ?? fieldOf(call, "constructor");
  return fieldOf(callee, "property") ?? fieldOf(callee, "attribute") ?? callee;
}
