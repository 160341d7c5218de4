import type { Syntax, Variable } from "../../language/language.ts";
import { hasKind, partsOf, type SyntaxNode } from "../../language/node.ts";
import { enclosingFunction, readBinary } from "../../language/tree.ts";
import { correctionKeywords, splitKeywords } from "../keywords.ts";
import { type Operator, replaceNode } from "../operator.ts";
import { areConfusable, leavesUnused, variablesInScope } from "../variables.ts";

const KEYWORDS = splitKeywords(
  "wrong variable, wrong argument, wrong parameter, typo, copy-paste, copy/paste, mixed up, mix-up, 用错, 误用, 传错, 写错",
);

export const wrongVariable: Operator = {
  name: "wrong-variable",
  appliesTo: (kinds) => kinds.identifier,
  mutate(node, code) {
    const { syntax } = code.language;
    if (!isRead(node, syntax)) return undefined;
    const variables = variablesInScope(node, code);
    const right = variables.find(({ name }) => name === node.text());
    if (!right) return undefined;
    const neighbours = (node.parent()?.text() ?? "").split(/[^\w$]+/);
    const body = enclosingFunction(node, syntax)?.text() ?? "";
    const isCalled = (name: string): boolean => [" ", "(", "["].some((lead) => body.includes(`${lead}${name}(`));
    const wrong = variables.find(
      (other) =>
        areConfusable(right, other, syntax) &&
        isCalled(right.name) === isCalled(other.name) &&
        !neighbours.includes(other.name) &&
        !startEqual(right, other),
    );
    if (!wrong || leavesUnused(node, code)) return undefined;
    return replaceNode(node, wrong.name, {
      why: `It uses the wrong variable: \`${wrong.name}\` instead of \`${right.name}\`.`,
      keywords: [...KEYWORDS, ...correctionKeywords(right.name, wrong.name), `pass ${right.name}`],
    });
  },
};

/** Two variables that start with the same value may still be equal, and then the mutation changes nothing. */
function startEqual(a: Variable, b: Variable): boolean {
  return a.value === b.name || b.value === a.name || (a.value !== undefined && a.value === b.value);
}

function isRead(node: SyntaxNode, syntax: Syntax): boolean {
  const { kinds } = syntax;
  const outer = node.parent();
  if (hasKind(outer, kinds.valueList)) return true;
  // The first part is the collection that is indexed, or the variable that is assigned.
  if (hasKind(outer, [...kinds.subscript, ...kinds.compoundAssignment])) return partsOf(outer)[0]?.id() !== node.id();
  return readBinary(outer, syntax) !== undefined;
}
