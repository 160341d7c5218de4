import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../language/syntax.ts";
import { leavesUnused } from "./names.ts";
import type { Code, Mutation } from "./operator.ts";

const MAX_LINES = 6;

/** The condition and the one statement of an `if` that has no `else`. */
export function guardOf(node: SyntaxNode): { condition: string; exit: SyntaxNode } | undefined {
  const [condition, body] = [fieldOf(node, "condition"), fieldOf(node, "consequence")];
  if (!condition || !body || fieldOf(node, "alternative")) return undefined;
  const [exit, more] = /block$/.test(kindOf(body)) ? partsOf(body) : [body];
  const bare = kindOf(condition) === "parenthesized_expression" ? partsOf(condition)[0] : condition;
  return exit && bare && !more ? { condition: bare.text(), exit } : undefined;
}

/** Takes out a statement's whole lines, if that leaves no trace: a comment, an unused name, a doubled blank line. */
export function removing(node: SyntaxNode, code: Code, why: string): Mutation | undefined {
  const { text } = code;
  const { start: from, end: to } = node.range();
  if (!/block$/.test(kindOf(node.parent())) || to.line - from.line >= MAX_LINES) return undefined;
  if (!node.next()?.isNamed() || node.find({ rule: { kind: "comment" } })) return undefined;
  const start = text.lastIndexOf("\n", from.index) + 1;
  let end = text.indexOf("\n", to.index) + 1;
  if (end === 0 || `${text.slice(start, from.index)}${text.slice(to.index, end)}`.trim() !== "") return undefined;
  const above = text.slice(text.lastIndexOf("\n", start - 2) + 1, start).trim();
  if (kindOf(node.prev()) === "comment" || /^(?:#|\/\/)/.test(above) || leavesUnused(node, code)) return undefined;
  if (above === "" || !node.prev()?.isNamed())
    end += /^(?:[ \t]*\n)*/.exec(text.slice(end, end + 400))?.[0].length ?? 0;
  return { start, end, replace: "", why };
}
