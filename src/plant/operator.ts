import type { Language, SyntaxNode } from "../language/syntax.ts";

/** A parsed file. Offsets are into `text`, which has LF line endings. */
export interface Code {
  language: Language;
  text: string;
  root: SyntaxNode;
}

export interface Mutation {
  start: number;
  end: number;
  replace: string;
  why: string;
}

export interface Operator {
  /** Starts the id of each of its defects. */
  name: string;
  /** The kinds of node that it is offered. TypeScript has those of JavaScript. */
  kinds: { script: string[]; python: string[] };
  /** Gives nothing where the change might not alter behaviour, or would not pass for a slip. */
  mutate(node: SyntaxNode, code: Code): Mutation | undefined;
}

export function replacing(node: SyntaxNode, replace: string, why: string): Mutation {
  const { start, end } = node.range();
  return { start: start.index, end: end.index, replace, why };
}

/** Code within a `why`. */
export function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > 70 ? `${line.slice(0, 69)}…` : line}\``;
}
