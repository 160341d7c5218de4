import { fieldOf, partsOf, type SyntaxNode } from "../../language/syntax.ts";
import { areAlike, type Variable, variablesAt } from "../names.ts";
import { type Operator, quoted } from "../operator.ts";
import { calleeOf } from "../tree.ts";

const COMMUTATIVE =
  /^(?:is|eq|ne|add|sum|mul|and_?|or_?|xor|gcd|lcm|hypot|set|zip|all|race|plus|mean|avg)$|min|max|equal|same|close|union|intersect|overlap|dist|multiply|product|average|swap|digest|similar|common/i;
const NAME = /^[A-Za-z_$][\w$.]*$/;
/** Names that only number their values belong to a function that may well treat them alike. */
const INTERCHANGEABLE = /^(?:[a-z]|left|right|lhs|rhs|first|second|other|self|this|\w+\d)$/;

export const swappedArguments: Operator = {
  name: "swapped-arguments",
  kinds: { script: ["call_expression", "new_expression"], python: ["call"] },
  mutate(node, { text }) {
    const callee = calleeOf(node)?.text() ?? "";
    const values = partsOf(fieldOf(node, "arguments"));
    if (values.length < 2 || COMMUTATIVE.test(callee)) return undefined;
    for (const [index, second] of values.entries()) {
      const first = values[index - 1];
      if (!first || ![first, second].every((one) => NAME.test(one.text()))) continue;
      if ([first, second].every((one) => INTERCHANGEABLE.test(one.text()))) continue;
      if (!areAlike(variableOf(first), variableOf(second))) continue;
      const [a, b] = [first.range(), second.range()];
      return {
        start: a.start.index,
        end: b.end.index,
        replace: second.text() + text.slice(a.end.index, b.start.index) + first.text(),
        why: `${quoted(first.text())} and ${quoted(second.text())} are passed to ${quoted(callee)} in the wrong order.`,
      };
    }
    return undefined;
  },
};

function variableOf(node: SyntaxNode): Variable {
  return variablesAt(node).find(({ name }) => name === node.text()) ?? { name: node.text() };
}
