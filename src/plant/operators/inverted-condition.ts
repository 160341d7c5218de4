import type { Language, Mutation } from "../../language/language.ts";
import { hasKind, partsOf, type SyntaxNode } from "../../language/node.ts";
import { branchDecidedBy, isNegation, readBinary } from "../../language/tree.ts";
import { readGuard } from "../guard.ts";
import { BACKWARDS, codeKeyword, correctionKeywords, splitKeywords } from "../keywords.ts";
import { describeChange, type Operator, replaceNode } from "../operator.ts";

const KEYWORDS = [...BACKWARDS, ...splitKeywords("inverse, inversion, negated, negation, 取反, 反转, 反而")];
const TAKES_OTHER_BRANCH = { effect: "each case gets the opposite treatment", keywords: [] };
const REFUSES_VALID = {
  effect: "every valid case is refused or rejected, while invalid ones are accepted",
  keywords: splitKeywords(
    "rejects valid, every valid, all refused, all rejected, always fail, always throw, always raise, nobody can, no one can",
  ),
};

export const invertedCondition: Operator = {
  name: "inverted-condition",
  appliesTo: (kinds) => [...kinds.comparison, ...kinds.unary],
  mutate(node, { language }) {
    const { syntax } = language;
    if (isNegation(node, syntax)) {
      const [operand] = partsOf(node);
      if (!operand || !branchDecidedBy(node, syntax) || hasKind(operand, syntax.kinds.parentheses)) return undefined;
      if (isNegation(operand, syntax)) return undefined;
      const { not } = syntax.operators;
      return invert(node, node, operand.text(), [`missing ${not}`, `${not} is missing`, `\`${not}\``], language);
    }
    const parts = readBinary(node, syntax);
    const written = parts?.operator.text() ?? "";
    const opposite = syntax.operators.opposites[written];
    if (!parts || !opposite) return undefined;
    // "should be in" and "instead of is" are everyday English, so an operator that is a word needs its right side.
    const corrections = /\w/.test(written)
      ? [
          `\`${written}\``,
          ...codeKeyword(`should be ${written} ${parts.right.text()}`),
          ...codeKeyword(`\`${written} ${parts.right.text()}`),
        ]
      : correctionKeywords(written, opposite);
    return invert(node, parts.operator, opposite, corrections, language);
  },
};

function invert(
  test: SyntaxNode,
  part: SyntaxNode,
  replace: string,
  corrections: string[],
  language: Language,
): Mutation {
  const branch = branchDecidedBy(test, language.syntax);
  const statement = (branch && readGuard(branch, language.syntax)?.statement) ?? "";
  const { effect, keywords } = language.idioms.failure.test(statement) ? REFUSES_VALID : TAKES_OTHER_BRANCH;
  return replaceNode(part, replace, {
    why: `${describeChange(test, part, replace)}. The condition is inverted, so ${effect}.`,
    keywords: [...KEYWORDS, ...keywords, ...corrections, ...codeKeyword(test.text())],
  });
}
