import { kindOf, partsOf, type SyntaxNode } from "../../language/syntax.ts";
import { type Operator, quoted } from "../operator.ts";
import { branchOf, functionOf } from "../tree.ts";

export const droppedAwait: Operator = {
  name: "dropped-await",
  kinds: { script: ["await_expression"], python: ["await"] },
  mutate(node, { language }) {
    const [call] = partsOf(node);
    if (!call || !/^call/.test(kindOf(call))) return undefined;
    if (kindOf(node.parent()) === "parenthesized_expression" && !branchOf(node)) return undefined;
    if (language !== "python" && !matters(node)) return undefined;
    const why = `${quoted(call.text())} is not awaited, so the code goes on without its result.`;
    // It ends at the call's first word, so that a call of many lines is not quoted whole.
    const word = /^\S+/.exec(call.text())?.[0] ?? "";
    return { start: node.range().start.index, end: call.range().start.index + word.length, replace: word, why };
  },
};

/** In JavaScript, a promise that is only handed on or returned works as well as its value. */
function matters(node: SyntaxNode): boolean {
  const outer = node.parent();
  if (branchOf(node)) return true;
  if (kindOf(outer) === "expression_statement")
    return outer?.nextAll().some((next) => /statement|declaration/.test(kindOf(next))) ?? false;
  const name = kindOf(outer) === "variable_declarator" ? outer?.child(0) : undefined;
  if (!name) return false;
  if (kindOf(name) !== "identifier") return true;
  const uses = (functionOf(node) ?? node.getRoot().root()).findAll({ rule: { kind: "identifier" } });
  return uses.some(
    (use) =>
      use.text() === name.text() && (branchOf(use) || /^(?:member|subscript|binary)_/.test(kindOf(use.parent()))),
  );
}
