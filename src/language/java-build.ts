// What javac would refuse.
import { findDeclaration, inferType, isNumber } from "./java-scope.ts";
import type { Code, Mutation, Syntax } from "./language.ts";
import { fieldOf, hasKind, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { branchDecidedBy, readBinary } from "./tree.ts";

const TRY = ["try_statement", "try_with_resources_statement"];
const MAY_THROW = ["method_invocation", "object_creation_expression", "throw_statement", "resource"];
/** Exceptions that may be caught whether or not anything in the `try` declares them. */
const UNCHECKED =
  /^(?:Throwable|\w*Error|(?:|Runtime|Illegal(?:Argument|State)|NumberFormat|NullPointer|ClassCast|\w*OutOfBounds|Arithmetic|UnsupportedOperation)Exception)$/;

export function breaksJavaBuild(mutation: Mutation, node: SyntaxNode, { language: { syntax } }: Code): boolean {
  if (altersFlowAnalysis(mutation, node, syntax)) return true;
  const removesCode = mutation.replace === "" || hasKind(node, TRY);
  if (removesCode && nodesOfKind(node, MAY_THROW).length > 0 && isInCheckedTry(node)) return true;
  const parts = readBinary(node, syntax);
  if (parts && /^-=?$/.test(mutation.replace)) return ![parts.left, parts.right].every(isNumber);
  return kindOf(node) === "method_invocation" && lacksCounterpart(mutation, node, syntax);
}

/** It is an error to catch a checked exception that nothing in the `try` can throw. */
function isInCheckedTry(node: SyntaxNode): boolean {
  return node
    .ancestors()
    .filter((outer) => hasKind(outer, TRY))
    .flatMap((statement) => partsOf(statement).filter((part) => kindOf(part) === "catch_clause"))
    .flatMap((clause) => partsOf(nodesOfKind(clause, ["catch_type"])[0]))
    .some((type) => !UNCHECKED.test(type.text()));
}

/** Whether this code sets a variable that javac must prove to be set, or to be set only once. */
export function assignsBlankVariable(node: SyntaxNode): boolean {
  return nodesOfKind(node, ["assignment_expression"]).some((assignment) => {
    const declaration = findDeclaration(fieldOf(assignment, "left"));
    return declaration !== undefined && (declaration.isFinal || !declaration.isAssigned);
  });
}

/** javac follows a condition to see where a pattern's variable exists, and where an assignment in it has been made. */
function altersFlowAnalysis({ replace }: Mutation, node: SyntaxNode, syntax: Syntax): boolean {
  if (kindOf(node) === "return_statement") {
    const branch = node.ancestors().find((outer) => kindOf(outer) === "if_statement");
    return branch !== undefined && (assignsBlankVariable(branch) || bindsVariable(fieldOf(branch, "condition")));
  }
  if (kindOf(node) === "if_statement") return bindsVariable(node) || changesState(node);
  const altersLogic = ["&&", "||"].includes(replace) || kindOf(node) === "unary_expression";
  return altersLogic && bindsVariable(fieldOf(branchDecidedBy(node, syntax), "condition") ?? node);
}

function bindsVariable(node: SyntaxNode | undefined): boolean {
  if (!node) return false;
  const isPattern = (test: SyntaxNode): boolean => fieldOf(test, "name", "pattern") !== undefined;
  return assignsBlankVariable(node) || nodesOfKind(node, ["instanceof_expression"]).some(isPattern);
}

function changesState(node: SyntaxNode): boolean {
  return nodesOfKind(node, ["assignment_expression", "update_expression"]).length > 0;
}

/** Only `String` is known to have both `startsWith` and `endsWith`, or both `indexOf` and `lastIndexOf`. */
function lacksCounterpart({ replace }: Mutation, call: SyntaxNode, syntax: Syntax): boolean {
  if (!/^(?:startsWith|endsWith|indexOf|lastIndexOf)$/.test(replace)) return false;
  return syntax.readCall(call).args.length !== 1 || inferType(fieldOf(call, "object")) !== "String";
}
