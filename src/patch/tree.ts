import type { SyntaxNode } from "../input/syntax.ts";

export function kindOf(node: SyntaxNode | null | undefined): string {
  return String(node?.kind() ?? "");
}

export function field(node: SyntaxNode | null | undefined, name: string): SyntaxNode | undefined {
  return node?.field(name) ?? undefined;
}

/** Children, less punctuation and comments. */
export function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return node?.children().filter((child) => child.isNamed() && !child.is("comment")) ?? [];
}

export function hasToken(node: SyntaxNode, token: string): boolean {
  return node.children().some((child) => kindOf(child) === token);
}

const WRAPPERS = /^(?:parenthesized|as|satisfies|non_null|await)_expression$|^await$/;

/** The expression inside any brackets, casts and `await`. */
export function unwrapped(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPERS.test(kindOf(node)) ? partsOf(node)[0] : undefined;
  return inner ? unwrapped(inner) : node;
}
