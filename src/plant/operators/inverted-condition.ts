import { hasKind, partsOf } from "../../language/node.ts";
import { branchDecidedBy, isNegation, readBinary } from "../../language/tree.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

export const invertedCondition: Operator = {
  name: "inverted-condition",
  appliesTo: (kinds) => [...kinds.comparison, ...kinds.unary],
  mutate(node, { language: { syntax } }) {
    const why = `The test ${quote(node.text())} is inverted, so it holds in just the cases where it should not.`;
    if (isNegation(node, syntax)) {
      const [operand] = partsOf(node);
      if (!operand || !branchDecidedBy(node, syntax) || hasKind(operand, syntax.kinds.parentheses)) return undefined;
      return isNegation(operand, syntax) ? undefined : replaceNode(node, operand.text(), why);
    }
    const operator = readBinary(node, syntax)?.operator;
    const opposite = operator && syntax.operators.opposites[operator.text()];
    return operator && opposite ? replaceNode(operator, opposite, why) : undefined;
  },
};
