import type { Code, Mutation, NodeKinds } from "../language/language.ts";
import type { SyntaxNode } from "../language/node.ts";

/** One kind of mistake that `plant` can make. */
export interface Operator {
  /** Starts the id of each of its defects. */
  name: string;
  /** Picks the kinds of node that `mutate` is given. */
  appliesTo(kinds: NodeKinds): string[];
  /** Gives nothing where the change might not alter behaviour, or would not look like an honest mistake. */
  mutate(node: SyntaxNode, code: Code): Mutation | undefined;
}

export function replaceNode(node: SyntaxNode, replace: string, why: string): Mutation {
  const { start, end } = node.range();
  return { start: start.index, end: end.index, replace, why };
}

/** Formats code for a `why`: on one line, shortened, in backticks. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > 70 ? `${line.slice(0, 69)}…` : line}\``;
}
