import type { SyntaxNode } from "../../language/syntax.ts";
import type { Target } from "../types.ts";

/** A function as its file defines it, apart from any change. */
export type Definition = Pick<Target, "name" | "lines" | "form" | "isAsync" | "parameters" | "constructorParameters">;

export function spanOf(node: SyntaxNode, first: SyntaxNode = node): [number, number] {
  const { end } = node.range();
  return [first.range().start.line + 1, end.column === 0 ? end.line : end.line + 1];
}
