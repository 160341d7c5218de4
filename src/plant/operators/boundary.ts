import type { Syntax } from "../../language/language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "../../language/node.ts";
import { type Binary, branchDecidedBy, readBinary } from "../../language/tree.ts";
import { codeKeyword, correctionKeywords, OFF_BY_ONE, splitKeywords } from "../keywords.ts";
import { describeChange, type Operator, replaceNode } from "../operator.ts";

const OTHER: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
const KEYWORDS = [
  ...OFF_BY_ONE,
  ...splitKeywords(
    "boundary, inclusive, exclusive, exactly, equals, equal to, are equal, 边界, 等于, 相等, 恰好, 正好, 刚好",
  ),
];

export const boundary: Operator = {
  name: "boundary",
  appliesTo: (kinds) => kinds.comparison,
  mutate(node, { language: { syntax } }) {
    const parts = readBinary(node, syntax);
    const other = OTHER[parts?.operator.text() ?? ""];
    // Nobody writes `>= -1`, and a fraction, a time or a random number is hardly ever equal to its limit.
    if (!parts || !other || /^-|^\d*\.\d|^\d+e-/.test(parts.right.text())) return undefined;
    if (/random|now\(|time\(/i.test(node.text()) || isSameWhenEqual(node, parts, syntax)) return undefined;
    const effect = other.endsWith("=") ? "holds" : "fails";
    return replaceNode(parts.operator, other, {
      why: `${describeChange(node, parts.operator, other)}. It is off by one: it ${effect} at the boundary, when both sides are exactly equal.`,
      keywords: [
        ...KEYWORDS,
        ...correctionKeywords(parts.operator.text(), other),
        ...codeKeyword(`${parts.operator.text()} ${parts.right.text()}`),
      ],
    });
  },
};

/** In a clamp, a running maximum or an absolute value, both branches give one result when the sides are equal. */
function isSameWhenEqual(node: SyntaxNode, { left, right }: Binary, syntax: Syntax): boolean {
  const branch = branchDecidedBy(node, syntax);
  const [a, b] = [left.text(), right.text()];
  if (!branch) return node.ancestors().some((outer) => isInequality(fieldOf(outer, "condition"), a, b));
  if (hasKind(branch, syntax.kinds.conditional)) return partsOf(branch).some((part) => [a, b].includes(part.text()));
  const body = fieldOf(branch, "consequence")?.text() ?? "";
  if (b === "0" && (body.includes(`+= ${a}`) || body.includes(`-= ${a}`))) return true;
  // A loop over nothing does nothing.
  if (b === "0" && /^\{\s*for\b/.test(body)) return true;
  const assignments = [writeAssignment(a, b), writeAssignment(b, a), `${a} = -${a}`];
  const results = [`return ${a}`, `return ${b}`, `return -${a}`, `${a} - ${b}`, `${b} - ${a}`];
  return [...assignments, ...results].some((text) => body.includes(text)) || isEqualityTestedAbove(branch, a, b);
}

/** `target = value`, or `x.setSize(value)` if the target is `x.getSize()`. */
function writeAssignment(target: string, value: string): string {
  const setter = target.replace(/\bget(\w+)\(\)$/, "set$1");
  return setter === target ? `${target} = ${value}` : `${setter}(${value})`;
}

/** Whether an enclosing `if` compares the two for equality, and so has dealt with that case. */
function isEqualityTestedAbove(branch: SyntaxNode, a: string, b: string): boolean {
  return branch.ancestors().some((outer) => {
    const condition = fieldOf(outer, "condition")?.text() ?? "";
    return condition.replace(/[!=]==?/g, "!==").includes(`${a} !== ${b}`);
  });
}

/** In `if (a != b) return a > b`, `>=` would do as well. */
function isInequality(condition: SyntaxNode | undefined, a: string, b: string): boolean {
  return (
    condition
      ?.text()
      .replace(/^\((.*)\)$/s, "$1")
      .replace("!==", "!=") === `${a} != ${b}`
  );
}
