// Questions about a tree that are answered from a language's `Syntax`.
import type { Syntax } from "./language.ts";
import { hasKind, kindOf, type MaybeNode, type SyntaxNode } from "./node.ts";

export interface Binary {
  left: SyntaxNode;
  operator: SyntaxNode;
  right: SyntaxNode;
}

/** Nothing for any other node, or for a chain such as `a < b < c` that is a single node. */
export function readBinary(node: MaybeNode, { kinds }: Syntax): Binary | undefined {
  const kind = kindOf(node);
  const binaries = [kinds.comparison, kinds.arithmetic, kinds.logical, kinds.compoundAssignment];
  if (!node || !binaries.some((list) => list.includes(kind))) return undefined;
  const [left, operator, right, more] = node.children();
  return left && operator && right && !more ? { left, operator, right } : undefined;
}

/** The operator of a binary expression, or "" for any other node. */
export function operatorOf(node: MaybeNode, syntax: Syntax): string {
  return readBinary(node, syntax)?.operator.text() ?? "";
}

export function isLogical(node: MaybeNode, syntax: Syntax): boolean {
  const { and, or, otherLogical } = syntax.operators;
  return [and, or, ...otherLogical].includes(operatorOf(node, syntax));
}

export function isNegation(node: SyntaxNode, { kinds, operators }: Syntax): boolean {
  return hasKind(node, kinds.unary) && node.child(0)?.text() === operators.not;
}

export function enclosingFunction(node: SyntaxNode, { kinds }: Syntax): SyntaxNode | undefined {
  return node.ancestors().find((outer) => hasKind(outer, kinds.function));
}

/** The `if`, loop or conditional expression whose condition is this node, alone or combined with others. */
export function branchDecidedBy(node: SyntaxNode, syntax: Syntax): SyntaxNode | undefined {
  let inner = node;
  for (const outer of node.ancestors()) {
    if (syntax.conditionOf(outer)?.id() === inner.id()) return outer;
    const combines = hasKind(outer, syntax.kinds.parentheses) || isLogical(outer, syntax) || isNegation(outer, syntax);
    if (!combines) return undefined;
    inner = outer;
  }
  return undefined;
}
