import { branchDecidedBy, isLogical, isNegation, operatorOf, readBinary } from "../../language/tree.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

export const wrongLogic: Operator = {
  name: "wrong-logic",
  appliesTo: (kinds) => kinds.logical,
  mutate(node, { language: { syntax } }) {
    const { and, or, comparison } = syntax.operators;
    const parts = readBinary(node, syntax);
    const written = parts?.operator.text();
    if (!parts || (written !== and && written !== or)) return undefined;
    // In a longer chain, the two operators would be mixed without brackets.
    if ([node.parent(), parts.left, parts.right].some((one) => isLogical(one, syntax))) return undefined;
    // Outside a condition, `a || b` often gives a default value and tests nothing.
    const joinsTests = [parts.left, parts.right].every(
      (side) => isNegation(side, syntax) || comparison.test(operatorOf(side, syntax)),
    );
    if (!joinsTests && !branchDecidedBy(node, syntax)) return undefined;
    const [other, effect] = written === and ? [or, "one side is enough"] : [and, "both sides must hold"];
    return replaceNode(parts.operator, other, `${quote(node.text())} has ${other} for ${written}, so ${effect}.`);
  },
};
