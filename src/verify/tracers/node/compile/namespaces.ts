import { kindOf, nodesOfKind, partsOf, type SyntaxNode } from "../../../../language/node.ts";
import { applyEdits, type Edit, insertAfter, insertBefore, replaceNode } from "./edit.ts";

const VALUES =
  /^(?:(?:lexical|variable|function|generator_function|class|abstract_class|enum)_declaration|internal_module)$/;

/** Turns each TypeScript namespace that exports a value into an object. Stripping types would drop it. */
export function lowerNamespaces(root: SyntaxNode, source: string): string {
  return applyEdits(source, nodesOfKind(root, ["internal_module"]).filter(holdsValues).flatMap(lowerNamespace));
}

function lowerNamespace(namespace: SyntaxNode): Edit[] {
  const [keyword, name, body] = [namespace.child(0), namespace.field("name"), namespace.field("body")];
  if (!keyword || !name || !body) return [];
  const statement = namespace.parent() ?? namespace;
  // A namespace may add to a class, a function or an enum of its name.
  const isMerged = statement
    .prevAll()
    .some((earlier) => listNames(earlier.field("declaration") ?? earlier).includes(name.text()));
  const isTopExport = statement.is("export_statement") && kindOf(statement.parent()) === "program";
  const [open, close] = [body.child(0) ?? body, body.children().at(-1) ?? body];
  const exported = listExports(namespace);
  const members = exported.flatMap((each) => listNames(each.field("declaration")));
  const added = members.map((member) => `${name.text()}.${member} = ${member};`).join("");
  return [
    ...(isMerged && isTopExport ? [replaceNode(statement.child(0) ?? keyword, "")] : []),
    replaceNode(keyword, isMerged ? ";" : "const"),
    insertAfter(name, isMerged ? ";" : " = {};"),
    insertBefore(open, "(() => "),
    ...exported.map((each) => replaceNode(each.child(0) ?? each, "")),
    replaceNode(close, `;${added}})();`),
  ];
}

function holdsValues(namespace: SyntaxNode): boolean {
  const isAmbient = namespace.ancestors().some((outer) => outer.is("ambient_declaration"));
  return !isAmbient && kindOf(namespace.field("name")) === "identifier" && listExports(namespace).length > 0;
}

function listExports(namespace: SyntaxNode): SyntaxNode[] {
  return partsOf(namespace.field("body")).filter((part) => listNames(part.field("declaration")).length > 0);
}

function listNames(declaration: SyntaxNode | null): string[] {
  if (!declaration || !VALUES.test(kindOf(declaration))) return [];
  if (declaration.is("internal_module") && !holdsValues(declaration)) return [];
  const named = declaration.field("name") ? [declaration] : partsOf(declaration);
  return named.map((each) => each.field("name")?.text() ?? "").filter((name) => /^[\w$]+$/.test(name));
}
