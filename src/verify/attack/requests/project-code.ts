import { fieldOf, kindOf, lineSpan, nodesOfKind, type SyntaxNode } from "../../../language/node.ts";
import { isTestFile } from "../../../task/test-files.ts";
import type { TargetLanguage } from "../../target.ts";
import { readImports } from "../payloads/imports.ts";
import type { Sources } from "../sources.ts";

/** A function, a class, or a value that is declared outside any function. */
export interface Declaration {
  file: string;
  /** Empty for a function that is written in place, as a route's handler may be. */
  name: string;
  kind: "function" | "class" | "value";
  node: SyntaxNode;
  /** With any decorators, as is `text`. */
  lines: [number, number];
  text: string;
  words: Set<string>;
  /** The class whose member it is. */
  owner?: string;
}

/** The project's source in one language. A file is parsed only when it is asked for. */
export interface ProjectCode {
  language: TargetLanguage;
  /** The text of each file, without the tests. */
  sources: Map<string, string>;
  listImports(file: string): string[];
  listDeclarations(file: string): Declaration[];
}

const PLAIN_STRING = /"[^"\n]{0,200}"|'[^'\n]{0,200}'/g;
const KINDS: Record<TargetLanguage, Record<string, Declaration["kind"]>> = {
  python: { function_definition: "function", class_definition: "class", assignment: "value" },
  javascript: {
    function_declaration: "function",
    function_expression: "function",
    arrow_function: "function",
    method_definition: "function",
    class_declaration: "class",
    variable_declarator: "value",
  },
};

export function indexCode(tree: Sources): ProjectCode {
  const { language } = tree;
  const sources = new Map(tree.files.filter((file) => !isTestFile(file)).map((file) => [file, tree.read(file)]));
  const byFile = new Map<string, Declaration[]>();
  const findDeclarations = (file: string): Declaration[] => {
    if (!sources.has(file)) return [];
    return nodesOfKind(tree.parse(file), Object.keys(KINDS[language])).flatMap((node) =>
      readDeclaration(file, node, language),
    );
  };
  return {
    language,
    sources,
    listImports: (file) => readImports(file, tree).map((each) => each.file),
    listDeclarations(file) {
      const found = byFile.get(file) ?? findDeclarations(file);
      byFile.set(file, found);
      return found;
    },
  };
}

/** The function that starts at this line, or else the innermost that holds it. */
export function findFunctionAt(
  code: ProjectCode,
  { file, line }: { file: string; line: number },
): Declaration | undefined {
  const holding = code
    .listDeclarations(file)
    .filter(({ kind, lines }) => kind !== "value" && lines[0] <= line && line <= lines[1]);
  return holding.find(({ lines }) => lines[0] === line) ?? holding.at(-1);
}

export function listWords(text: string): string[] {
  return text.match(/[A-Za-z_$][\w$]*/g) ?? [];
}

function readDeclaration(file: string, node: SyntaxNode, language: TargetLanguage): Declaration[] {
  const kind = KINDS[language][kindOf(node)] ?? "value";
  const scope = node.ancestors().find((outer) => /^(?:function|class)$/.test(KINDS[language][kindOf(outer)] ?? ""));
  const isMember = KINDS[language][kindOf(scope)] === "class";
  if (kind === "value" && (scope || /function/.test(kindOf(fieldOf(node, "value"))))) return [];
  const parent = node.parent();
  const outer = parent && kindOf(parent) === "decorated_definition" ? parent : node;
  const written = fieldOf(node, "name", "left") ?? fieldOf(parent, "name", "key", "left");
  const name = /[\w$]+$/.exec(written?.text().slice(-100) ?? "")?.[0] ?? "";
  const text = outer.text();
  const owner = isMember ? fieldOf(scope, "name")?.text() : undefined;
  // A word in a function's strings, such as a template's name, names no code. In a constant it may name a setting.
  const words = new Set(
    listWords(
      kind === "function" ? text.replace(PLAIN_STRING, (quoted) => (quoted.includes("{") ? quoted : "")) : text,
    ),
  );
  return [{ file, name, kind, node, lines: lineSpan(outer), text, words, owner }];
}
