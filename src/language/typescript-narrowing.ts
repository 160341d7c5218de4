// TypeScript narrows a variable's type after a test of it. Changing that test breaks the code that relies on the narrowing.
import type { Code } from "./language.ts";
import { fieldOf, hasKind, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { enclosingFunction } from "./tree.ts";

const REFERENCE = String.raw`([\w$]+(?:\??\.[\w$]+)*)`;
/** Each captures what is narrowed. */
const NARROWING_TESTS = [
  `^!*${REFERENCE}$`,
  `^typeof ${REFERENCE}`,
  `^${REFERENCE} (?:[!=]==? (?:undefined|null)$|instanceof )`,
  `^["']\\w+["'] in ${REFERENCE}$`,
  `^!?Array\\.isArray\\(${REFERENCE}\\)$`,
].map((source) => new RegExp(source));
/** In `a === "x" && a === "y"`, the first side narrows `a` so that the second is an error. */
const TWO_LITERALS = new RegExp(String.raw`^${REFERENCE} [!=]== ["'\d].* (?:&&|\|\|) \1 [!=]== `);

/** Whether `node` is, or is decided by, a test of something that the function uses later. Types are not known, so it errs towards yes. */
export function changesNarrowing(node: SyntaxNode, { language, root }: Code): boolean {
  if (TWO_LITERALS.test(node.text())) return true;
  const test = fieldOf(node, "condition") ?? node;
  if (test === node && !isTest(node)) return false;
  const scope = enclosingFunction(node, language.syntax) ?? root;
  // A declared function's parameter with no annotation has the type `any`, which is never narrowed.
  const untyped = scope.is("function_declaration")
    ? partsOf(fieldOf(scope, "parameters")).map((one) => one.text())
    : [];
  const uses = nodesOfKind(scope, ["identifier", "member_expression", "shorthand_property_identifier"]);
  return splitTest(test).some((part) => {
    const subject = NARROWING_TESTS.map((pattern) => pattern.exec(part.text())?.[1]).find(Boolean);
    if (subject === undefined || untyped.includes(subject)) return false;
    return uses.some((use) => use.range().start.index >= part.range().end.index && use.text() === subject);
  });
}

function isTest(node: SyntaxNode): boolean {
  const parent = node.parent();
  if (hasKind(node, ["binary_expression", "unary_expression"])) return true;
  return hasKind(parent, ["binary_expression", "unary_expression", "parenthesized_expression", "ternary_expression"]);
}

/** The operands of `&&` and `||`, without brackets. */
function splitTest(test: SyntaxNode): SyntaxNode[] {
  const isCompound =
    test.is("parenthesized_expression") || /^(?:&&|\|\|)$/.test(fieldOf(test, "operator")?.text() ?? "");
  return isCompound ? test.namedChildren().flatMap(splitTest) : [test];
}
