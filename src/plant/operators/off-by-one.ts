import { hasKind } from "../../language/node.ts";
import { readBinary } from "../../language/tree.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

export const offByOne: Operator = {
  name: "off-by-one",
  appliesTo: (kinds) => kinds.arithmetic,
  mutate(node, { language: { syntax } }) {
    const parts = readBinary(node, syntax);
    if (!parts || !["+", "-"].includes(parts.operator.text()) || parts.right.text() !== "1") return undefined;
    // What is left must not read `(n)` or `n = n`, which would give the edit away.
    const [outer, rest] = [node.parent(), parts.left.text()];
    if ([outer, parts.left].some((one) => hasKind(one, syntax.kinds.parentheses))) return undefined;
    if (outer?.child(0)?.text() === rest) return undefined;
    const why = `${quote(node.text())} has lost its ${parts.operator.text()} 1, so it is off by one.`;
    return replaceNode(node, rest, why);
  },
};
