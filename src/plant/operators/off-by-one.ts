import { hasKind } from "../../language/node.ts";
import { readBinary } from "../../language/tree.ts";
import { OFF_BY_ONE, splitKeywords } from "../keywords.ts";
import { describeChange, type Operator, replaceNode } from "../operator.ts";

const KEYWORDS = [
  ...OFF_BY_ONE,
  ...splitKeywords("out of bounds, out of range, past the end, zero-based, 0-based, one-based, 1-based"),
];
const BY_SIGN: Record<string, { effect: string; keywords: string[] }> = {
  "+": { effect: "small", keywords: splitKeywords("+ 1, +1, plus one, never increment, never advance, 加一, 加 1") },
  "-": { effect: "large", keywords: splitKeywords("- 1, minus one, never decrement, 减一, 减 1") },
};

export const offByOne: Operator = {
  name: "off-by-one",
  appliesTo: (kinds) => kinds.arithmetic,
  mutate(node, { language: { syntax } }) {
    const parts = readBinary(node, syntax);
    const lost = BY_SIGN[parts?.operator.text() ?? ""];
    if (!parts || !lost || parts.right.text() !== "1") return undefined;
    // What is left must not read `(n)` or `n = n`, which would give the edit away.
    const [outer, rest] = [node.parent(), parts.left.text()];
    if ([outer, parts.left].some((one) => hasKind(one, syntax.kinds.parentheses))) return undefined;
    // Go wraps each side of an assignment in a list.
    const assignment = node.ancestors().find((one) => one.text() !== node.text());
    if (assignment?.child(0)?.text() === rest) return undefined;
    return replaceNode(node, rest, {
      why: `${describeChange(node, node, rest)}. It is off by one: the value is one too ${lost.effect}.`,
      keywords: [...KEYWORDS, ...lost.keywords],
    });
  },
};
