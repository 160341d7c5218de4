import { kindOf, lineSpan, listDescendants, partsOf, type SyntaxNode } from "../../language/node.ts";
import type { Flow } from "../target.ts";
import { HANDLER, isRaising } from "./statements.ts";

const STATEMENT = /_(?:statement|declaration)$|^elif_clause$/;

/** Reads from a function's syntax what is needed to tell which statement of a run failed. */
export function readFlow(holder: SyntaxNode): Flow {
  const statements = listStatements(holder);
  const nodes = listDescendants(holder);
  const tries = nodes.flatMap((node) => {
    const body = kindOf(node) === "try_statement" && node.field("body");
    if (!body) return [];
    const lastInBody = listStartLines(body).at(-1) ?? 0;
    const handlers = partsOf(node).filter((part) => HANDLER.test(kindOf(part)));
    return [{ body: lineSpan(body), handlerLines: handlers.flatMap(listStartLines).filter((at) => at > lastInBody) }];
  });
  return {
    statements: statements.map((node) => lineSpan(node)),
    raises: statements.filter(isRaising).map((node) => lineSpan(node)[0]),
    tries,
    cleanUp: nodes.filter((node) => kindOf(node) === "finally_clause").map((node) => lineSpan(node)),
  };
}

function listStatements(holder: SyntaxNode): SyntaxNode[] {
  return listDescendants(holder).filter((node) => node.id() !== holder.id() && STATEMENT.test(kindOf(node)));
}

function listStartLines(holder: SyntaxNode): number[] {
  return listStatements(holder).map((node) => lineSpan(node)[0]);
}
