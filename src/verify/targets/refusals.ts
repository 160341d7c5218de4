import type { Definition } from "../../language/definition.ts";
import type { Code } from "../../language/language.ts";
import { hasKind, kindOf, lineSpan, nodesOfKind, partsOf, type SyntaxNode } from "../../language/node.ts";

const RAISE = /^(?:raise|throw|assert)_statement$/;
const JUMP = /^(?:return|continue|break|pass)_statement$/;
const HANDLER = /^(?:except|catch)_clause$/;
const BRANCH = /^(?:if_statement|(?:elif|else|case)_clause|switch_\w+)$/;
const ABORT = /^(?:[\w.]+\.)?(?:abort|exit|fail)\(/;
const STATEMENT =
  /^(?:(?:expression|return|raise|throw|assert|continue|break|pass)_statement|(?:lexical|variable)_declaration)$/;
/** Names for the response, the error and the callback, which carry no input. */
const PLUMBING = /^(?:res|resp|response|reply|next|done|cb|callback|reject|e|ex|exc|err|error|self|cls)$/;
/** Flask's and Quart's request is a global. */
const GLOBAL_INPUT = "request";
const DECLARES = /^(?:\w*parameters?|\w+_pattern|pattern_list|as_pattern_target)$/;
const BINDING_FIELDS = ["left", "name", "parameter"];

/**
 * The lines of a function that only refuse an input or skip work: a `raise`, a bare `return`, or a fixed reply on the way
 * out of a guard or an error handler. No ordinary input can be expected to run them, and none hands input to a sink.
 */
export function findRefusalLines({ root, language }: Code, { lines: [first, last] }: Definition): number[] {
  const { kinds } = language.syntax;
  const holder = nodesOfKind(root, kinds.function).find((node) => {
    const [start, end] = lineSpan(node);
    return start >= first && end <= last;
  });
  if (!holder) return [];
  const listNames = (node: SyntaxNode): SyntaxNode[] => nodesOfKind(node, [...kinds.identifier, ...kinds.otherMention]);
  const variables = new Set([GLOBAL_INPUT, ...listVariables(holder)]);
  const usesVariable = (node: SyntaxNode): boolean =>
    listNames(node).some((name) => variables.has(name.text()) && !PLUMBING.test(name.text()) && !isLabel(name));
  const isRefusal = (statement: SyntaxNode): boolean => {
    if (RAISE.test(kindOf(statement)) || ABORT.test(statement.text())) return true;
    if (JUMP.test(kindOf(statement)) && nodesOfKind(statement, [...kinds.call, ...kinds.identifier]).length === 0)
      return true;
    return isOnWayOut(statement, kinds.block) && !usesVariable(statement);
  };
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

/** It is in an error handler, or in a branch that ends by leaving. */
function isOnWayOut(statement: SyntaxNode, blockKinds: string[]): boolean {
  const parent = statement.parent();
  const isInBlock = hasKind(parent, blockKinds);
  const owner = kindOf(isInBlock ? parent?.parent() : parent);
  const end = isInBlock ? partsOf(parent).at(-1) : statement;
  const leaves = RAISE.test(kindOf(end)) || JUMP.test(kindOf(end)) || ABORT.test(end?.text() ?? "");
  return HANDLER.test(owner) || (BRANCH.test(owner) && leaves);
}

/** The names of the function's parameters and of all that it assigns. */
function listVariables(holder: SyntaxNode): string[] {
  return listDescendants(holder)
    .filter((node) => /identifier(?:_pattern)?$/.test(kindOf(node)) && !isLabel(node))
    .filter((node) => {
      const parent = node.parent();
      if (/assignment|declarator|for_|arrow_function|named_expression/.test(kindOf(parent)))
        return BINDING_FIELDS.some((field) => parent?.field(field)?.id() === node.id());
      return DECLARES.test(kindOf(parent));
    })
    .map((node) => node.text());
}

/** Python's grammar has identifiers for the `b` of `a.b` and of `f(b=1)` too. */
function isLabel(name: SyntaxNode): boolean {
  const parent = name.parent();
  const label = parent?.field(kindOf(parent) === "keyword_argument" ? "name" : "attribute");
  return label?.id() === name.id();
}

function listDescendants(node: SyntaxNode): SyntaxNode[] {
  return node.findAll({ rule: { regex: "" } });
}
