import { kindOf, partsOf, type SyntaxNode } from "../language/syntax.ts";

export function hasToken(node: SyntaxNode, token: string): boolean {
  return node.children().some((child) => kindOf(child) === token);
}

const WRAPPERS = /^(?:parenthesized|as|satisfies|non_null|await)_expression$|^await$/;

/** The expression inside any brackets, casts and `await`. */
export function unwrapped(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPERS.test(kindOf(node)) ? partsOf(node)[0] : undefined;
  return inner ? unwrapped(inner) : node;
}
