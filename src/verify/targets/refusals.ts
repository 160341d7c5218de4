import { kindOf, lineSpan, listDescendants, partsOf, type SyntaxNode } from "../../language/node.ts";
import { isHarmlessRaise, isHarmlessReply } from "./harmless-reply.ts";
import { HANDLER, isRaising } from "./statements.ts";

const JUMP = /^(?:return|continue|break|pass)_statement$/;
const BRANCH = /^(?:if_statement|(?:elif|else|case)_clause|switch_\w+)$/;
const BLOCK = /^(?:statement_)?block$/;
const STATEMENT =
  /^(?:(?:expression|return|raise|throw|assert|continue|break|pass)_statement|(?:lexical|variable)_declaration)$/;

/**
 * The lines of a function that only refuse an input or skip work: a `raise`, a bare `return`, or an error reply on the
 * way out of a guard or an error handler. No ordinary input can be expected to run them, and none hands input to a sink.
 */
export function findRefusalLines(holder: SyntaxNode): number[] {
  const refusals = new Set<number>();
  const others = new Set<number>();
  for (const node of listDescendants(holder)) {
    const [start, end] = lineSpan(node);
    if (HANDLER.test(kindOf(node))) refusals.add(start);
    else if (STATEMENT.test(kindOf(node)) && isRefusal(node))
      for (let line = start; line <= end; line++) refusals.add(line);
    else if (/_(?:statement|declaration)$/.test(kindOf(node))) others.add(start);
  }
  return [...refusals].filter((line) => !others.has(line)).sort((a, b) => a - b);
}

function isRefusal(statement: SyntaxNode): boolean {
  if (isRaising(statement) || kindOf(statement) === "assert_statement") return isHarmlessRaise(statement);
  const isBareJump =
    JUMP.test(kindOf(statement)) && !listDescendants(statement).some((node) => /identifier$/.test(kindOf(node)));
  return isBareJump || (isOnWayOut(statement) && isHarmlessReply(statement));
}

/** It is in an error handler, or in a branch that ends by leaving. */
function isOnWayOut(statement: SyntaxNode): boolean {
  const parent = statement.parent();
  const isInBlock = BLOCK.test(kindOf(parent));
  const owner = kindOf(isInBlock ? parent?.parent() : parent);
  const end = (isInBlock && partsOf(parent).at(-1)) || statement;
  return HANDLER.test(owner) || (BRANCH.test(owner) && (isRaising(end) || JUMP.test(kindOf(end))));
}
