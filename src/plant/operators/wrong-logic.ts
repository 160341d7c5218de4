import { type Operator, quoted, replacing } from "../operator.ts";
import { binaryOf, branchOf, isLogical, isNegation } from "../tree.ts";

const OTHER: Record<string, string> = { "&&": "||", "||": "&&", and: "or", or: "and" };

export const wrongLogic: Operator = {
  name: "wrong-logic",
  kinds: { script: ["binary_expression"], python: ["boolean_operator"] },
  mutate(node) {
    const parts = binaryOf(node);
    const other = OTHER[parts?.operator.text() ?? ""];
    // In a longer chain, the two operators would be mixed without brackets.
    if (!parts || !other || [node.parent(), parts.left, parts.right].some(isLogical)) return undefined;
    const isTest = [parts.left, parts.right].every(
      (side) => isNegation(side) || /^[<>]=?$|^[!=]=|^is|in$/.test(binaryOf(side)?.operator.text() ?? ""),
    );
    if (!isTest && !branchOf(node)) return undefined;
    const effect = other === "||" || other === "or" ? "one side is enough" : "both sides must hold";
    return replacing(
      parts.operator,
      other,
      `${quoted(node.text())} has ${other} for ${parts.operator.text()}, so ${effect}.`,
    );
  },
};
