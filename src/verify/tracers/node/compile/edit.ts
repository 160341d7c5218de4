import type { SyntaxNode } from "../../../../language/node.ts";

export interface Edit {
  from: number;
  to: number;
  text: string;
}

export function insertBefore(node: SyntaxNode, text: string): Edit {
  return { from: node.range().start.index, to: node.range().start.index, text };
}

export function insertAfter(node: SyntaxNode, text: string): Edit {
  return { from: node.range().end.index, to: node.range().end.index, text };
}

/** The line breaks that `text` lacks are added after it, so that later lines keep their numbers. */
export function replaceNode(node: SyntaxNode, text: string): Edit {
  const { start, end } = node.range();
  const missing = end.line - start.line - (text.split("\n").length - 1);
  return { from: start.index, to: end.index, text: text + "\n".repeat(Math.max(0, missing)) };
}

export function applyEdits(source: string, edits: Edit[]): string {
  let [result, at] = ["", 0];
  for (const { from, to, text } of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    if (from < at) continue;
    result += source.slice(at, from) + text;
    at = to;
  }
  return result + source.slice(at);
}
