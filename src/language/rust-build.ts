// Refuses the mutations that rustc might refuse or warn of. In doubt, it refuses.
import type { Code, Mutation } from "./language.ts";
import { fieldOf, hasKind, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { findBinding, inferBindingType, inferType, isNumber, NUMBER_TYPE } from "./rust-bindings.ts";
import { attributesOn } from "./rust-tests.ts";
import { mayLeaveUnused } from "./rust-uses.ts";

/** A comparison with the limit of a type is always true or always false. */
const UPPER_LIMIT = /^(?:127|255|32767|65535|4294967295|0x[7f]f+|b'\\xff')(?:[iu]\d+)?$/i;
/** Names of values that are seldom plain numbers, and lack some of the operators. */
const TIME_OR_POINTER = /duration|instant|elapsed|timeout|deadline|delay|interval|backoff|now\b|ptr/i;

export function breaksRustBuild(mutation: Mutation, node: SyntaxNode, { text, root }: Code): boolean {
  const { start, end, replace } = mutation;
  // After a cast, `<` opens a list of generic arguments.
  const around = text.slice(Math.max(0, start - 40), start) + replace + text.slice(end, end + 4);
  if (/\bas\s+\w+\s*<(?:<|\s)/.test(around)) return true;
  if (replace === "") return breaksByRemoval(hasKind(node.parent(), ["expression_statement"]) ? node.parent() : node);
  const old = text.slice(start, end);
  switch (kindOf(node)) {
    case "binary_expression":
    case "compound_assignment_expr":
      return old === node.text() ? !isValue(fieldOf(node, "left")) : breaksByOperator(node, replace);
    case "unary_expression":
      return !isValue(partsOf(node)[0]);
    case "identifier":
      return breaksByVariable(node, replace);
    case "call_expression":
      if (/^\w+$/.test(old)) return breaksByRenaming(root, old, replace);
      return start > node.range().start.index && breaksBySwap(node, old);
    default:
      return false;
  }
}

function breaksByRemoval(statement: MaybeNode): boolean {
  if (!statement || attributesOn(statement).length > 0) return true;
  // A closure's type may follow from the statement, and an `unsafe` block may have no other purpose.
  if (statement.ancestors().some((outer) => hasKind(outer, ["closure_expression", "async_block", "unsafe_block"])))
    return true;
  const changesState = nodesOfKind(statement, ["assignment_expression", "compound_assignment_expr"]).length > 0;
  // A name in a format string is a use that the tree does not show.
  return changesState || /\{[a-z_]\w*[:}]/i.test(statement.text()) || mayLeaveUnused(statement);
}

function breaksByOperator(node: SyntaxNode, operator: string): boolean {
  const [left, right] = [fieldOf(node, "left"), fieldOf(node, "right")];
  if (/^[<>]=?$/.test(operator)) return isAtLimit(left, operator, right) || isAtLimit(right, mirror(operator), left);
  if (!/^(?:[-+*/]=?|<<|>>)$/.test(operator)) return false;
  // The compiler works out constants, and refuses one that overflows.
  if (isConstant(left) && isConstant(right)) return true;
  if (isNumber(left) && isNumber(right)) return false;
  if (TIME_OR_POINTER.test(node.text())) return true;
  // `2 * vector` has no quotient, but whatever else is combined with a number is a number.
  return !isNumber(right) && (!isNumber(left) || operator === "/");
}

function mirror(operator: string): string {
  return (operator.startsWith("<") ? ">" : "<") + operator.slice(1);
}

function isAtLimit(value: MaybeNode, operator: string, limit: MaybeNode): boolean {
  const written = limit?.text().replaceAll("_", "") ?? "";
  if (operator === "<=" || operator === ">") return UPPER_LIMIT.test(written);
  return /^(?:0x)?0+(?:u\w+)?$/.test(written) && !/^[if](?:\d+|size)$/.test(inferType(value) ?? "");
}

function isConstant(node: MaybeNode): boolean {
  if (hasKind(node, ["binary_expression", "parenthesized_expression", "unary_expression"]))
    return partsOf(node).every(isConstant);
  if (hasKind(node, ["type_cast_expression"])) return isConstant(fieldOf(node, "value"));
  const binding = node?.is("identifier") ? findBinding(node) : undefined;
  if (binding) return !binding.prev()?.is("mutable_specifier") && isConstant(fieldOf(binding.parent(), "value"));
  return kindOf(node).endsWith("_literal") || /^(?:\w+::)*[A-Z][A-Z\d_]*$/.test(node?.text() ?? "");
}

/** Operators also take references, so an operand can stand in for its expression only if it is not one. */
function isValue(node: MaybeNode): boolean {
  const binding = node?.is("identifier") ? findBinding(node) : undefined;
  if (!binding) return true;
  const type = inferBindingType(binding);
  if (type) return !type.startsWith("&");
  const value = hasKind(binding.parent(), ["let_declaration"]) ? fieldOf(binding.parent(), "value") : undefined;
  return value !== undefined && !/^&|\.(?:get|first|last)\(/.test(value.text());
}

/** Both must be of one type that is copied, and that has no lifetime by which they could differ. */
function breaksByVariable(node: SyntaxNode, name: string): boolean {
  const [right, wrong] = [findBinding(node), findBinding(node, name)];
  const type = right && inferBindingType(right);
  if (!type || !wrong || type !== inferBindingType(wrong) || type === "{number}") return true;
  const declaration = wrong.parent();
  if (!declaration || attributesOn(declaration).length > 0) return true;
  if (declaration.is("let_declaration") && !fieldOf(declaration, "value")) return true;
  const outers = node.ancestors();
  // A closure would borrow the other variable, which the code around it may change or outlive.
  if (outers.some((outer) => hasKind(outer, ["closure_expression", "async_block"]))) return true;
  if (isConstant(fieldOf(declaration, "value"))) return true;
  const isCopied = NUMBER_TYPE.test(type) || /^(?:bool|char)$/.test(type);
  return (!isCopied && !isFreeReference(type, node)) || mayLeaveUnused(node);
}

/** A shared reference, in a function that can neither return it nor store it. */
function isFreeReference(type: string, at: SyntaxNode): boolean {
  const owner = at.ancestors().find((outer) => outer.is("function_item"));
  const hasLifetimes = /'/.test(fieldOf(owner, "parameters")?.text() ?? "");
  const returnsBorrow = /[&']/.test(fieldOf(owner, "return_type")?.text() ?? "");
  return /^&(?!mut\b)/.test(type) && !/\b(?:impl|dyn)\b/.test(type) && !hasLifetimes && !returnsBorrow;
}

function breaksBySwap(call: SyntaxNode, swapped: string): boolean {
  const names = swapped.split(/[\s,]+/);
  const args = partsOf(fieldOf(call, "arguments")).filter((one) => names.includes(one.text()));
  const [type, other] = new Set(args.map(inferType));
  if (!type || other !== undefined || args.some((one) => !inferType(one)) || /\{|\bimpl\b/.test(type)) return true;
  return type.includes("&") && !isFreeReference(type, call);
}

/** A method of the file's own need not have the counterpart that the standard one has, and may have no other caller. */
function breaksByRenaming(root: SyntaxNode, ...names: string[]): boolean {
  return nodesOfKind(root, ["function_item"]).some((one) => names.includes(fieldOf(one, "name")?.text() ?? ""));
}
