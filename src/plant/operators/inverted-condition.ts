import { kindOf, partsOf } from "../../language/syntax.ts";
import { type Operator, quoted, replacing } from "../operator.ts";
import { binaryOf, branchOf, isNegation } from "../tree.ts";

const OPPOSITE: Record<string, string> = {
  "===": "!==",
  "!==": "===",
  "==": "!=",
  "!=": "==",
  is: "is not",
  "is not": "is",
  "not in": "in",
};

export const invertedCondition: Operator = {
  name: "inverted-condition",
  kinds: { script: ["binary_expression", "unary_expression"], python: ["comparison_operator", "not_operator"] },
  mutate(node, { language }) {
    const why = `The test ${quoted(node.text())} is inverted, so it holds in just the cases where it should not.`;
    if (isNegation(node)) {
      const [operand] = partsOf(node);
      if (!operand || !branchOf(node) || kindOf(operand) === "parenthesized_expression") return undefined;
      return isNegation(operand) ? undefined : replacing(node, operand.text(), why);
    }
    const operator = binaryOf(node)?.operator;
    const opposite = language === "python" && operator?.text() === "in" ? "not in" : OPPOSITE[operator?.text() ?? ""];
    return operator && opposite ? replacing(operator, opposite, why) : undefined;
  },
};
