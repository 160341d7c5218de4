// Accessors that work on a node of any grammar.
import type { SgNode } from "@ast-grep/napi";

/** Its `range()` counts lines from 0, and `index` in UTF-16 units as strings do. */
export type SyntaxNode = SgNode;
export type MaybeNode = SyntaxNode | null | undefined;

export function kindOf(node: MaybeNode): string {
  return String(node?.kind() ?? "");
}

export function hasKind(node: MaybeNode, kinds: string[]): boolean {
  return kinds.includes(kindOf(node));
}

/** The child in the first of these fields that the node has. */
export function fieldOf(node: MaybeNode, ...names: string[]): SyntaxNode | undefined {
  for (const name of names) {
    const child = node?.field(name);
    if (child) return child;
  }
  return undefined;
}

/** Its children, without punctuation, keywords and comments. */
export function partsOf(node: MaybeNode): SyntaxNode[] {
  return node?.namedChildren().filter((child) => !isComment(child)) ?? [];
}

/** Grammars call a comment by one of these three names. */
export function isComment(node: MaybeNode): boolean {
  return hasKind(node, ["comment", "line_comment", "block_comment"]);
}

/** Whether it has this keyword or punctuation as a child. */
export function hasToken(node: SyntaxNode, token: string): boolean {
  return node.children().some((child) => kindOf(child) === token);
}

/** Every node of these kinds under `node`, in the order of the text. Each kind must exist in the node's grammar. */
export function nodesOfKind(node: SyntaxNode, kinds: string[]): SyntaxNode[] {
  return kinds.length === 0 ? [] : node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

/** The node itself and every node under it, in the order of the text. */
export function listDescendants(node: SyntaxNode): SyntaxNode[] {
  return node.findAll({ rule: { regex: "" } });
}

/** The first line of `first` and the last line of `node`, counted from 1. */
export function lineSpan(node: SyntaxNode, first: SyntaxNode = node): [number, number] {
  const { end } = node.range();
  return [first.range().start.line + 1, end.column === 0 ? end.line : end.line + 1];
}
