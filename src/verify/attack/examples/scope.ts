import { kindOf, type SyntaxNode } from "../../../language/node.ts";
import { listImported, listStatements, readDefinedName, readForm } from "./syntax.ts";
import type { Reading, Scope, Value } from "./value.ts";

export function openModule(file: string, reading: Reading): Scope {
  const scope = reading.modules.get(file) ?? { file, block: reading.sources.parse(file), variables: new Map() };
  reading.modules.set(file, scope);
  return scope;
}

const declarationsByBlock = new WeakMap<SyntaxNode, Map<string, SyntaxNode>>();

/** The first statement of a block that defines or imports a name. */
export function findDeclaration(block: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  if (!block) return undefined;
  const listNames = (node: SyntaxNode): string[] => {
    if (readForm(node) === "import") return listImported(node).map(({ local }) => local);
    const written = kindOf(node) === "assignment_expression" ? "" : (readDefinedName(node) ?? "");
    return written.startsWith("{") ? (written.match(/[\w$]+/g) ?? []) : [written];
  };
  const declarations =
    declarationsByBlock.get(block) ??
    new Map(
      listStatements(block)
        .toReversed()
        .flatMap((node) => listNames(node).map((each) => [each, node] as const)),
    );
  declarationsByBlock.set(block, declarations);
  return declarations.get(name);
}

export function importModule(written: string, scope: Scope, { sources }: Reading): Value {
  const file = sources.findModule(written, scope.file);
  return file ? { is: "own", file, name: "" } : { is: "foreign", name: written.replace(/^node:/, "") };
}
