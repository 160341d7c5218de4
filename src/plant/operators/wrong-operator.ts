import type { Syntax } from "../../language/language.ts";
import type { SyntaxNode } from "../../language/node.ts";
import { operatorOf, readBinary } from "../../language/tree.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

const OTHER: Record<string, string> = { "+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=" };
const NUMERIC =
  /^[\d.]+$|^len\(|(?:length|size|count|total|sum|amount|price|cost|fee|tax|balance|offset|index|width|height|seconds)$/i;

export const wrongOperator: Operator = {
  name: "wrong-operator",
  appliesTo: (kinds) => [...kinds.arithmetic, ...kinds.compoundAssignment],
  mutate(node, { language: { syntax } }) {
    const parts = readBinary(node, syntax);
    const sign = parts?.operator.text() ?? "";
    const other = OTHER[sign];
    if (!parts || !other || parts.right.text() === "0") return undefined;
    if ("*/".includes(sign) && /^-?1(?:\.0)?$/.test(parts.right.text())) return undefined;
    // These signs also join text, repeat lists and build paths, where nobody would type the other one.
    const outerLeft = readBinary(node.parent(), syntax)?.left.text() ?? "";
    if (/["'`]|(?:^|[\s(])\[/.test(node.text()) || /["'`]/.test(outerLeft)) return undefined;
    const isOverloaded = syntax.operators.overloaded.includes(sign);
    if (isOverloaded && ![parts.left, parts.right].some((side) => looksNumeric(side, syntax))) return undefined;
    return replaceNode(parts.operator, other, `${quote(node.text())} has ${other} for ${sign}, so its value is wrong.`);
  },
};

function looksNumeric(node: SyntaxNode, syntax: Syntax): boolean {
  return NUMERIC.test(node.text()) || ["-", "*"].includes(operatorOf(node, syntax));
}
