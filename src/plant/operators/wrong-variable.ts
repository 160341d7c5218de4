import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/syntax.ts";
import { areAlike, leavesUnused, variablesAt } from "../names.ts";
import { type Operator, replacing } from "../operator.ts";
import { binaryOf, functionOf } from "../tree.ts";

export const wrongVariable: Operator = {
  name: "wrong-variable",
  kinds: { script: ["identifier"], python: ["identifier"] },
  mutate(node, code) {
    if (!isRead(node)) return undefined;
    const variables = variablesAt(node);
    const right = variables.find(({ name }) => name === node.text());
    if (!right) return undefined;
    const beside =
      node
        .parent()
        ?.text()
        .split(/[^\w$]+/) ?? [];
    const body = functionOf(node)?.text() ?? "";
    const isCalled = (name: string): boolean => [" ", "(", "["].some((lead) => body.includes(`${lead}${name}(`));
    // Two that start with one value may still hold it here.
    const wrong = variables.find(
      (other) =>
        areAlike(right, other) &&
        isCalled(right.name) === isCalled(other.name) &&
        !beside.includes(other.name) &&
        ![other.name, other.value ?? other.name].includes(right.value ?? right.name) &&
        other.value !== right.name &&
        right.value !== other.name,
    );
    if (!wrong || leavesUnused(node, code)) return undefined;
    return replacing(node, wrong.name, `It uses \`${wrong.name}\` where it needs \`${right.name}\`.`);
  },
};

function isRead(node: SyntaxNode): boolean {
  const outer = node.parent();
  const kind = kindOf(outer);
  if (/^(?:arguments|argument_list|return_statement|slice)$/.test(kind)) return true;
  if (/^subscript/.test(kind)) return partsOf(outer ?? undefined)[0]?.id() !== node.id();
  if (/^augmented_/.test(kind)) return fieldOf(outer, "right")?.id() === node.id();
  return binaryOf(outer) !== undefined;
}
