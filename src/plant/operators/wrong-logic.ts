import { branchDecidedBy, isLogical, isNegation, operatorOf, readBinary } from "../../language/tree.ts";
import { codeKeyword, correctionKeywords, splitKeywords } from "../keywords.ts";
import { describeChange, type Operator, replaceNode } from "../operator.ts";

const KEYWORDS = splitKeywords("both, either, wrong operator, conjunction, disjunction, 逻辑或, 逻辑与, 同时, 任一");
const TOO_LOOSE = {
  effect: "Either side alone is enough, where both must hold",
  keywords: splitKeywords(
    "always true, is enough, alone, regardless, even when, even if, even without, 恒为真, 只要, 即使",
  ),
};
const TOO_STRICT = {
  effect: "It holds only when both sides do, where either alone should be enough",
  keywords: splitKeywords("always false, never true, never be true, only when, only if, 恒为假, 永远不, 只有"),
};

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
    const [other, { effect, keywords }] = written === and ? [or, TOO_LOOSE] : [and, TOO_STRICT];
    return replaceNode(parts.operator, other, {
      why: `${describeChange(node, parts.operator, other)}. ${effect}.`,
      keywords: [
        ...KEYWORDS,
        ...keywords,
        ...correctionKeywords(written, other),
        `uses ${other}`,
        `use ${written}`,
        ...codeKeyword(node.text()),
      ],
    });
  },
};
