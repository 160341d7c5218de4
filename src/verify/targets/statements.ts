import type { Definition } from "../../language/definition.ts";
import type { Code } from "../../language/language.ts";
import { kindOf, lineSpan, nodesOfKind, type SyntaxNode } from "../../language/node.ts";

export const HANDLER = /^(?:except|catch)_clause$/;
const ABORT = /^(?:return )?(?:[\w.]+\.)?(?:abort|exit|fail)\(/;

export function findFunctionNode({ root, language }: Code, { lines: [first, last] }: Definition) {
  return nodesOfKind(root, language.syntax.kinds.function).find((node) => {
    const [start, end] = lineSpan(node);
    return start >= first && end <= last;
  });
}

/** Whether the statement is there to raise an error or to end the program. */
export function isRaising(statement: SyntaxNode): boolean {
  return /^(?:raise|throw)_statement$/.test(kindOf(statement)) || ABORT.test(statement.text());
}
