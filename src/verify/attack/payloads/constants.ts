import { fieldOf, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "../../../language/node.ts";
import type { Target } from "../../target.ts";
import { readStringLiteral } from "./calls.ts";
import { DIALECTS } from "./dialect.ts";
import type { Shape } from "./shape.ts";

/** Marks each parameter of a private function to which every caller passes a constant, as no attacker controls it. */
export function markConstants(target: Target, root: SyntaxNode, definition: SyntaxNode, shapes: Shape[]): void {
  const dialect = DIALECTS[target.language];
  const name = target.name.split(".").at(-1) ?? "";
  const mentions = nodesOfKind(root, dialect.names).filter((node) => node.text() === name);
  const calls = nodesOfKind(root, dialect.calls).filter(
    (call) =>
      fieldOf(call, "function")
        ?.text()
        .replace(/^(?:self|this|cls)\./, "") === name,
  );
  const isExported = definition
    .ancestors()
    .some((outer) => /^(?:export_statement|assignment_expression)$/.test(kindOf(outer)));
  const isPrivate = /^_(?!_)/.test(name) || (dialect.hasExports && name === target.name);
  // Any mention besides the definition and the calls may hand the function to another caller.
  if (!isPrivate || isExported || calls.length === 0 || mentions.length !== calls.length + 1) return;
  for (const [index, shape] of shapes.entries()) {
    if (target.parameters[index]?.kind === "rest" || target.parameters[index]?.kind === "keywords") continue;
    const given = calls.flatMap((call) => argumentFor(call, index, shape.name) ?? []).flatMap(possibleValues);
    const texts = given.map((node) => readStringLiteral(node.text()));
    if (
      given.length === 0 ||
      !given.every((node, at) => texts[at] !== undefined || /^[A-Z][A-Z\d_]+$/.test(node.text()))
    )
      continue;
    shape.traits.add("constant");
    shape.literals.unshift(...texts.flatMap((text) => text ?? []));
  }
}

/** The argument that a call passes for this parameter. A spread may hold any argument, so it is returned for all. */
function argumentFor(call: SyntaxNode, index: number, name: string): SyntaxNode | undefined {
  const all = partsOf(fieldOf(call, "arguments"));
  const isNamed = (node: SyntaxNode): boolean => kindOf(node) === "keyword_argument";
  const named = all.find((node) => isNamed(node) && fieldOf(node, "name")?.text() === name);
  return (
    all.find((node) => /splat|spread/.test(kindOf(node))) ??
    fieldOf(named, "value") ??
    all.filter((node) => !isNamed(node))[index]
  );
}

function possibleValues(node: SyntaxNode): SyntaxNode[] {
  const parts = partsOf(node);
  if (kindOf(node) === "conditional_expression") return parts.filter((_, at) => at !== 1).flatMap(possibleValues);
  return kindOf(node) === "ternary_expression" ? parts.slice(1).flatMap(possibleValues) : [node];
}
