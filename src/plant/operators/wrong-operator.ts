import type { SyntaxNode } from "../../language/syntax.ts";
import { type Operator, quoted, replacing } from "../operator.ts";
import { binaryOf } from "../tree.ts";

const OTHER: Record<string, string> = { "+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=" };
const NUMERIC =
  /^[\d.]+$|^len\(|(?:length|size|count|total|sum|amount|price|cost|fee|tax|balance|offset|index|width|height|seconds)$/i;

export const wrongOperator: Operator = {
  name: "wrong-operator",
  kinds: {
    script: ["binary_expression", "augmented_assignment_expression"],
    python: ["binary_operator", "augmented_assignment"],
  },
  mutate(node, { language }) {
    const parts = binaryOf(node);
    const sign = parts?.operator.text() ?? "";
    const other = OTHER[sign];
    if (!parts || !other || parts.right.text() === "0") return undefined;
    if ("*/".includes(sign) && /^-?1(?:\.0)?$/.test(parts.right.text())) return undefined;
    // These signs also join text, repeat lists and build paths, where nobody would type the other one.
    if (/["'`]|(?:^|[\s(])\[/.test(node.text()) || /["'`]/.test(binaryOf(node.parent())?.left.text() ?? ""))
      return undefined;
    const isAmbiguous = sign.startsWith("+") || (language === "python" && !sign.startsWith("-"));
    if (isAmbiguous && ![parts.left, parts.right].some(isNumeric)) return undefined;
    return replacing(parts.operator, other, `${quoted(node.text())} has ${other} for ${sign}, so its value is wrong.`);
  },
};

function isNumeric(node: SyntaxNode): boolean {
  return NUMERIC.test(node.text()) || ["-", "*"].includes(binaryOf(node)?.operator.text() ?? "");
}
