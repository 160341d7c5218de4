import type { Code, Fault, Mutation, NodeKinds } from "../language/language.ts";
import type { SyntaxNode } from "../language/node.ts";
import { MAX_QUOTE, quote } from "../language/slip.ts";

export { quote };

/** One kind of mistake that `plant` can make. */
export interface Operator {
  /** Starts the id of each of its defects. */
  name: string;
  /** Picks the kinds of node that `mutate` is given. */
  appliesTo(kinds: NodeKinds): string[];
  /** Gives nothing where the change might not alter behaviour, or would not look like an honest mistake. */
  mutate(node: SyntaxNode, code: Code): Mutation | undefined;
}

export function replaceNode(node: SyntaxNode, replace: string, fault: Fault): Mutation {
  const { start, end } = node.range();
  return { ...fault, start: start.index, end: end.index, replace };
}

/** Starts a `why`: what `node` reads once its `part` is replaced, and what it should read. */
export function describeChange(node: SyntaxNode, part: SyntaxNode, replace: string): string {
  const [text, offset] = [node.text(), node.range().start.index];
  const { start, end } = part.range();
  const planted = text.slice(0, start.index - offset) + replace + text.slice(end.index - offset);
  // Shortened, the two could read the same.
  if (Math.max(planted.length, text.length) > MAX_QUOTE) return `${quote(replace)} should be ${quote(part.text())}`;
  return `${quote(planted)} should be ${quote(text)}`;
}
