import { kindOf } from "../../language/syntax.ts";
import { type Operator, quoted, replacing } from "../operator.ts";
import { binaryOf } from "../tree.ts";

export const offByOne: Operator = {
  name: "off-by-one",
  kinds: { script: ["binary_expression"], python: ["binary_operator"] },
  mutate(node) {
    const parts = binaryOf(node);
    if (!parts || !["+", "-"].includes(parts.operator.text()) || parts.right.text() !== "1") return undefined;
    // `(n)` and `n = n` would give the edit away.
    const [outer, rest] = [node.parent(), parts.left.text()];
    if (kindOf(outer) === "parenthesized_expression" || kindOf(parts.left) === "parenthesized_expression")
      return undefined;
    if (outer?.child(0)?.text() === rest) return undefined;
    return replacing(
      node,
      rest,
      `${quoted(node.text())} has lost its ${parts.operator.text()} 1, so it is off by one.`,
    );
  },
};
