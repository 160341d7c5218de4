import type { Syntax } from "../../language/language.ts";
import type { SyntaxNode } from "../../language/node.ts";
import { operatorOf, readBinary } from "../../language/tree.ts";
import { codeKeyword, correctionKeywords, splitKeywords } from "../keywords.ts";
import { describeChange, type Operator, replaceNode } from "../operator.ts";

const OTHER: Record<string, string> = { "+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "-=": "+=" };
const VERBS: Record<string, string> = { "+": "add", "-": "subtract", "*": "multiply", "/": "divide" };
const WRONG_SIGN = splitKeywords(
  "subtract, minus, plus, adds, instead of add, wrong sign, sign error, sign is, flipped, wrong direction, 符号, 减去, 加上, 加号, 减号, 相加, 相减",
);
const WRONG_SCALE = splitKeywords("divid, division, multipli, multiply, 乘, 除以, 除法");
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
    const [right, wrong] = [sign, other].map((one) => VERBS[one.charAt(0)]);
    return replaceNode(parts.operator, other, {
      why: `${describeChange(node, parts.operator, other)}. It must ${right}, not ${wrong}, so the result is wrong.`,
      keywords: [
        "wrong operator",
        ...("*/".includes(sign) ? WRONG_SCALE : WRONG_SIGN),
        ...correctionKeywords(sign, other),
        ...codeKeyword(node.text()),
      ],
    });
  },
};

function looksNumeric(node: SyntaxNode, syntax: Syntax): boolean {
  return NUMERIC.test(node.text()) || ["-", "*"].includes(operatorOf(node, syntax));
}
