// What the Go compiler, and the checks of `go vet` that `go test` runs, would refuse.
import { isOnlyInCheckedCalls, readTestedError } from "./go-errors.ts";
import { findDeclaration, findUses, inferType, isParameter, isRead } from "./go-scope.ts";
import type { Code, Mutation, Syntax } from "./language.ts";
import { fieldOf, hasKind, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { contains, rangeOf } from "./slip.ts";
import { isLogical, operatorOf, readBinary } from "./tree.ts";

export function breaksGoBuild(mutation: Mutation, node: SyntaxNode, code: Code): boolean {
  const { syntax } = code.language;
  // Only `ignored-error` takes such a check away, since it also mends the call above.
  if (mutation.replace === "" && readTestedError(node)) return true;
  // Before Go 1.21 a package wrote its own `min`, and may have no `max`.
  if (/^m(?:in|ax)$/.test(mutation.replace) && !code.text.includes(` ${mutation.replace}(`)) return true;
  return (
    breaksArithmetic(mutation, node, syntax) || failsVet(mutation, node, syntax) || removesLastUse(mutation, node, code)
  );
}

/** Strings have no `-`, and a changed constant may overflow, repeat a `case` or be a divisor of zero. */
function breaksArithmetic({ replace }: Mutation, node: SyntaxNode, syntax: Syntax): boolean {
  const parts = readBinary(node, syntax);
  if (!parts || !/^[-+*/]=?$/.test(parts.operator.text())) return false;
  const isVariable = (one: SyntaxNode): boolean => {
    const declaration = findDeclaration(one);
    // The length of an array is a constant too.
    const isArray = /^\[[^\]]/.test(inferType(one) ?? "");
    return declaration !== undefined && kindOf(declaration.parent()) !== "const_spec" && !isArray;
  };
  const varies = (side: SyntaxNode): boolean => nodesOfKind(side, ["identifier"]).some(isVariable);
  if (!varies(node)) return true;
  const isNumber = (side: SyntaxNode): boolean =>
    hasKind(side, ["expression_list", "parenthesized_expression"])
      ? partsOf(side).some(isNumber)
      : /^(?:u?int|float)\d*$/.test(inferType(side) ?? "") || /^[-*/]$/.test(operatorOf(side, syntax));
  return replace.startsWith("-") && ![parts.left, parts.right].some(isNumber);
}

/**
 * Vet refuses a test that is repeated, and `x == 1 && x == 2` or `x != 1 || x != 2`. Two defects could make those
 * between them, so a chain that compares one value twice is left alone.
 */
function failsVet({ start, end, replace }: Mutation, node: SyntaxNode, syntax: Syntax): boolean {
  const mutate = (part: SyntaxNode): string => {
    const [[from, to], text] = [rangeOf(part), part.text()];
    return from <= start && end <= to ? text.slice(0, start - from) + replace + text.slice(end - from) : text;
  };
  const listTests = (part: SyntaxNode): SyntaxNode[] =>
    isLogical(part, syntax) || kindOf(part) === "parenthesized_expression" ? partsOf(part).flatMap(listTests) : [part];
  return [node, ...node.ancestors()].some((chain) => {
    const subjects = isLogical(chain, syntax) ? listTests(chain).map((test) => mutate(test).split(/ [!=]= /)[0]) : [];
    return new Set(subjects).size < subjects.length;
  });
}

/**
 * A local variable or an import that nothing reads is an error. Counting the reads that are left would not do, since
 * another defect may take those. So each name has one read that no mutation may remove.
 */
function removesLastUse({ start, end, replace }: Mutation, node: SyntaxNode, { root }: Code): boolean {
  const range: [number, number] = [start, end];
  const holder = [node, ...node.ancestors()].find((one) => rangeOf(one)[0] <= start && end <= rangeOf(one)[1]) ?? root;
  const kept = new Set(replace.replace(/"(?:\\.|[^"\\])*"|\.\w+/g, " ").split(/[^\p{L}\p{N}_]+/u));
  // The body of an `if` goes in full, even if the new text has some of its names.
  const body = fieldOf(node, "consequence");
  const removed = nodesOfKind(holder, ["identifier", "package_identifier"]).filter(
    (one) => contains(range, one) && (!kept.has(one.text()) || (body && contains(rangeOf(body), one))),
  );
  return removed.some((mention) => {
    const declaration = findDeclaration(mention);
    if (!declaration) return isQualifier(mention) && pickKeptRead(findQualifiers(mention, root))?.id() === mention.id();
    if (isParameter(declaration) || (contains(range, declaration) && !kept.has(mention.text()))) return false;
    if (readTestedError(node) === mention.text() && isOnlyInCheckedCalls(declaration)) return false;
    return pickKeptRead(findUses(declaration).filter(isRead))?.id() === mention.id();
  });
}

/** Prefers a read that few mutations would want to remove. */
function pickKeptRead(reads: SyntaxNode[]): SyntaxNode | undefined {
  const isRemovable = (statement: SyntaxNode): boolean =>
    kindOf(statement) === "defer_statement" ||
    (kindOf(statement) === "if_statement" && partsOf(partsOf(fieldOf(statement, "consequence"))[0]).length === 1);
  return reads.findLast((read) => !read.ancestors().some(isRemovable)) ?? reads[0];
}

/** The `a` of `a.B`, which may be an import. */
function isQualifier(mention: SyntaxNode): boolean {
  return hasKind(mention.parent(), ["selector_expression", "qualified_type"]);
}

function findQualifiers(mention: SyntaxNode, root: SyntaxNode): SyntaxNode[] {
  const any = [{ kind: "identifier" }, { kind: "package_identifier" }];
  return root
    .findAll({ rule: { any, regex: `^${mention.text()}$` } })
    .filter((one) => isQualifier(one) && !findDeclaration(one));
}
