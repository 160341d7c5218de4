import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/syntax.ts";
import { type Operator, quoted, replacing } from "../operator.ts";
import { type Binary, binaryOf, branchOf } from "../tree.ts";

const OTHER: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

export const boundary: Operator = {
  name: "boundary",
  kinds: { script: ["binary_expression"], python: ["comparison_operator"] },
  mutate(node) {
    const parts = binaryOf(node);
    const other = OTHER[parts?.operator.text() ?? ""];
    // Nobody writes `>= -1`, and a measured fraction is hardly ever equal to its limit.
    if (!parts || !other || /^-|^\d*\.\d|^\d+e-/.test(parts.right.text())) return undefined;
    if (/random|now\(|time\(/i.test(node.text()) || isMootWhenEqual(node, parts)) return undefined;
    const why = `${quoted(node.text())} has ${other} for ${parts.operator.text()}, so it is wrong when both sides are equal.`;
    return replacing(parts.operator, other, why);
  },
};

/** A clamp, a running maximum or an absolute value gives the same result on either side of its boundary. */
function isMootWhenEqual(node: SyntaxNode, { left, right }: Binary): boolean {
  const branch = branchOf(node);
  if (!branch) return false;
  const [a, b] = [left.text(), right.text()];
  if (/_expression$/.test(kindOf(branch))) return partsOf(branch).some((part) => [a, b].includes(part.text()));
  const body = fieldOf(branch, "consequence")?.text() ?? "";
  const moot = [`${a} = ${b}`, `${b} = ${a}`, `${a} = -${a}`, `return ${a}`, `return ${b}`, `return -${a}`];
  const compared = `${a} !== ${b}`;
  if (b === "0" && (body.includes(`+= ${a}`) || body.includes(`-= ${a}`))) return true;
  return [...moot, `${a} - ${b}`, `${b} - ${a}`].some((text) => body.includes(text)) || isDecided(branch, compared);
}

/** An enclosing `if` has ruled out equality already. */
function isDecided(branch: SyntaxNode, compared: string): boolean {
  return branch.ancestors().some((outer) => {
    const condition = fieldOf(outer, "condition")?.text() ?? "";
    return condition.replace(/[!=]==?/g, "!==").includes(compared);
  });
}
