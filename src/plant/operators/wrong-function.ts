import { enclosingFunction } from "../../language/tree.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

/** A class's own method need not have the counterpart that the built-in of that name has. */
const OWN_METHOD = /^(?:this|self)\.\w+$/;

export const wrongFunction: Operator = {
  name: "wrong-function",
  appliesTo: (kinds) => kinds.call,
  mutate(node, { language: { syntax, idioms } }) {
    const { name, callee } = syntax.readCall(node);
    if (!name || OWN_METHOD.test(callee)) return undefined;
    const other = findCounterpart(callee, idioms.functionPairs);
    if (!other) return undefined;
    // If the function already makes the new call, it would have two branches with one test, which gives the edit away.
    if (enclosingFunction(node, syntax)?.text().includes(node.text().replace(name.text(), other))) return undefined;
    return replaceNode(name, other, `${quote(node.text())} calls ${other} where it needs ${name.text()}.`);
  },
};

/** The last word of the function that is paired with `callee`: `min` for `Math.max`. */
function findCounterpart(callee: string, pairs: [string, string][]): string | undefined {
  const isCalled = (name: string): boolean => (name.startsWith(".") ? callee.endsWith(name) : callee === name);
  const pair = pairs.find((names) => names.some(isCalled));
  return pair?.find((name) => !isCalled(name))?.match(/\w+$/)?.[0];
}
