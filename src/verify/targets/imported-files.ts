import { fieldOf, kindOf, listDescendants, nodesOfKind, partsOf, type SyntaxNode } from "../../language/node.ts";
import type { Sources } from "../attack/sources.ts";

const DJANGO_SETTINGS = /(?:^|\/)settings(?:\.py$|\/)/;

/** The files of the tree that a file imports, anywhere in its code. */
export function listImportedFiles(
  importer: string,
  root: SyntaxNode,
  { language, files, findModule }: Sources,
): string[] {
  const modules = (language === "python" ? listPythonModules : listScriptModules)(root);
  // Django hands out the project's settings under a name of its own.
  const settings = modules.includes("django.conf.settings") ? files.filter((file) => DJANGO_SETTINGS.test(file)) : [];
  return [...modules.flatMap((written) => findModule(written, importer) ?? []), ...settings];
}

function listPythonModules(root: SyntaxNode): string[] {
  return nodesOfKind(root, ["import_statement", "import_from_statement"]).flatMap((statement) => {
    const names = statement.fieldChildren("name").map((each) => (fieldOf(each, "name") ?? each).text());
    const from = fieldOf(statement, "module_name")?.text();
    // `import shop.rules` also gives the package `shop`.
    if (from === undefined) return names.flatMap((name) => [name, name.replace(/\..*/, "")]);
    // A name that is imported from a package may itself be a module.
    return [from, ...names.map((name) => (from.endsWith(".") ? from + name : `${from}.${name}`))];
  });
}

function listScriptModules(root: SyntaxNode): string[] {
  return listDescendants(root).flatMap((node) => {
    const isLoad = /^(?:require|import)$/.test(fieldOf(node, "function")?.text() ?? "");
    const source = isLoad ? partsOf(fieldOf(node, "arguments"))[0] : fieldOf(node, "source");
    return source && /string$/.test(kindOf(source)) ? [source.text().slice(1, -1)] : [];
  });
}
