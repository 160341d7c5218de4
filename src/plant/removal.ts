import type { Code, Fault, Mutation } from "../language/language.ts";
import { hasKind, isComment, nodesOfKind, type SyntaxNode } from "../language/node.ts";
import { leavesUnused } from "./variables.ts";

const MAX_LINES = 6;

/**
 * Removes the whole lines of a statement. Gives nothing if that would leave a trace: an empty block, a comment about
 * the missing code, or an unused name.
 */
export function removeStatement(node: SyntaxNode, code: Code, fault: Fault): Mutation | undefined {
  const { text, language } = code;
  const { kinds } = language.syntax;
  const outer = node.parent();
  const statement = outer && hasKind(outer, kinds.expressionStatement) ? outer : node;
  const { start: from, end: to } = statement.range();
  if (!hasKind(statement.parent(), kinds.block) || to.line - from.line >= MAX_LINES) return undefined;
  // A guard at the end of a block protects nothing, whereas an unlock or a `break` belongs there.
  const mayBeLast = !hasKind(statement, kinds.if) && statement.prev()?.isNamed();
  const isLast = !statement.next()?.isNamed();
  if ((isLast && !mayBeLast) || nodesOfKind(statement, kinds.comment).length > 0) return undefined;

  const start = text.lastIndexOf("\n", from.index) + 1;
  const end = text.indexOf("\n", to.index) + 1;
  const hasOwnLines = end > 0 && `${text.slice(start, from.index)}${text.slice(to.index, end)}`.trim() === "";
  if (!hasOwnLines) return undefined;
  const lineAbove = text.slice(text.lastIndexOf("\n", start - 2) + 1, start).trim();
  if (isComment(statement.prev()) || language.idioms.commentStart.test(lineAbove)) return undefined;
  if (leavesUnused(statement, code)) return undefined;

  if (isLast)
    return { ...fault, start: text.indexOf("\n", text.slice(0, start).trimEnd().length) + 1, end, replace: "" };
  // The blank lines below go too, if they would follow another blank line or open the block.
  const takesBlanks = lineAbove === "" || !statement.prev()?.isNamed();
  const blanks = takesBlanks ? (/^(?:[ \t]*\n)*/.exec(text.slice(end, end + 400))?.[0].length ?? 0) : 0;
  return { ...fault, start, end: end + blanks, replace: "" };
}
