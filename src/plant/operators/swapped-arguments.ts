import type { Code, Variable } from "../../language/language.ts";
import type { SyntaxNode } from "../../language/node.ts";
import { BACKWARDS, splitKeywords } from "../keywords.ts";
import { type Operator, quote } from "../operator.ts";
import { areConfusable, variablesInScope } from "../variables.ts";

const COMMUTATIVE =
  /^(?:is|eq|ne|add|sum|mul|and_?|or_?|xor|gcd|lcm|hypot|set|zip|all|race|plus|mean|avg)$|min|max|equal|same|close|union|intersect|overlap|dist|multiply|product|average|swap|digest|similar|common/i;
const NAME = /^[A-Za-z_$][\w$.]*$/;
/** Arguments with names like `a` and `b` often go to a function that treats them alike. */
const INTERCHANGEABLE = /^(?:[a-z]|left|right|lhs|rhs|first|second|other|self|this|\w+\d)$/;
const KEYWORDS = [
  ...BACKWARDS,
  ...splitKeywords(
    "swap, transposed, wrong order, argument order, parameter order, order of the arg, 顺序, 传反, 互换",
  ),
];

export const swappedArguments: Operator = {
  name: "swapped-arguments",
  appliesTo: (kinds) => [...kinds.call, ...kinds.construction],
  mutate(node, code) {
    const { text } = code;
    const { syntax } = code.language;
    const { name, args } = syntax.readCall(node);
    const functionName = name?.text() ?? "";
    if (args.length < 2 || COMMUTATIVE.test(functionName)) return undefined;
    for (const [index, second] of args.entries()) {
      const first = args[index - 1];
      if (!first || ![first, second].every((one) => NAME.test(one.text()))) continue;
      if ([first, second].every((one) => INTERCHANGEABLE.test(one.text()))) continue;
      if (!areConfusable(lookUpVariable(first, code), lookUpVariable(second, code), syntax)) continue;
      const [a, b] = [first.range(), second.range()];
      return {
        start: a.start.index,
        end: b.end.index,
        replace: second.text() + text.slice(a.end.index, b.start.index) + first.text(),
        why: `${quote(first.text())} and ${quote(second.text())} are passed to ${quote(functionName)} in the wrong order: they are swapped.`,
        keywords: [
          ...KEYWORDS,
          ...["", "pass ", "should be "].map((lead) => `${lead}${first.text()}, ${second.text()}`),
        ],
      };
    }
    return undefined;
  },
};

function lookUpVariable(node: SyntaxNode, code: Code): Variable {
  return variablesInScope(node, code).find(({ name }) => name === node.text()) ?? { name: node.text() };
}
