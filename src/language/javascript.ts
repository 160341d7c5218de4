import { findJavaScriptDefinitions } from "./javascript-definitions.ts";
import type { Language, Syntax } from "./language.ts";
import { fieldOf, hasKind, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { readCall, readVariable, SCRIPTING_IDIOMS } from "./scripting.ts";
import { branchDecidedBy, enclosingFunction } from "./tree.ts";

const syntax: Syntax = {
  kinds: {
    comparison: ["binary_expression"],
    arithmetic: ["binary_expression"],
    logical: ["binary_expression"],
    compoundAssignment: ["augmented_assignment_expression"],
    unary: ["unary_expression"],
    await: ["await_expression"],
    parentheses: ["parenthesized_expression"],
    conditional: ["ternary_expression"],
    subscript: ["subscript_expression"],
    call: ["call_expression"],
    construction: ["new_expression"],
    if: ["if_statement"],
    expressionStatement: ["expression_statement"],
    function: [
      "function_declaration",
      "function_expression",
      "generator_function",
      "generator_function_declaration",
      "arrow_function",
      "method_definition",
    ],
    block: ["statement_block"],
    scope: ["statement_block", "for_statement"],
    identifier: ["identifier"],
    otherMention: ["shorthand_property_identifier", "shorthand_property_identifier_pattern"],
    valueList: ["arguments", "return_statement"],
    comment: ["comment"],
  },
  operators: {
    and: "&&",
    or: "||",
    not: "!",
    otherLogical: ["??"],
    comparison: /^(?:[<>]=?|[!=]==?|in)$/,
    opposites: { "===": "!==", "!==": "===", "==": "!=", "!=": "==" },
    overloaded: ["+", "+="],
  },
  memberFields: [],
  conditionOf: (node) => fieldOf(node, "condition"),
  statementsIn: (body) => (body.is("statement_block") ? partsOf(body) : [body]),
  readCall,
  readDeclaration: (statement) =>
    hasKind(statement, ["lexical_declaration", "variable_declaration"]) ? partsOf(statement).flatMap(readVariable) : [],
  readParameter: readVariable,
  isExempt: (node) => hasKind(node, ["decorator", "throw_statement", "import_statement"]),
  needsAwait,
};

export const javascript: Language = {
  name: "JavaScript",
  extensions: { ".js": "JavaScript", ".jsx": "JavaScript", ".mjs": "JavaScript", ".cjs": "JavaScript" },
  // As in `export { _null as null }`.
  grammarGaps: ["export_clause"],
  files: { buildOutput: ["**/*.min.js", "**/*.{js,mjs,cjs}.map"], compiledFrom: typeScriptSources },
  syntax,
  idioms: {
    ...SCRIPTING_IDIOMS,
    functionPairs: [
      ["Math.min", "Math.max"],
      ["Math.floor", "Math.ceil"],
      [".some", ".every"],
      [".startsWith", ".endsWith"],
    ],
  },
  verification: {
    runtime: "javascript",
    findDefinitions: findJavaScriptDefinitions,
    blankLine: /^(?:\/\/|\/\*(?!.*\*\/.)|\*(?: |\/$|$)|$)/,
  },
};

/** `a.js` may come from `a.ts` beside it, and `lib/a.js` from `src/a.ts`. */
function typeScriptSources(path: string): string[] {
  const stem = path.replace(/\.[cm]?js$/, "");
  if (stem === path) return [];
  const stems = [stem, `src/${stem}`, stem.replace(/(^|\/)(?:lib|out|build|esm?|cjs)\//, "$1src/")];
  return stems.flatMap((one) => [`${one}.ts`, `${one}.tsx`]);
}

/** A promise that is only passed on or returned works as well as its value, so that `await` is not needed. */
function needsAwait(node: SyntaxNode): boolean {
  const outer = node.parent();
  if (branchDecidedBy(node, syntax)) return true;
  if (outer?.is("expression_statement"))
    return outer.nextAll().some((next) => /statement|declaration/.test(kindOf(next)));
  const name = kindOf(outer) === "variable_declarator" ? outer?.child(0) : undefined;
  if (!name) return false;
  if (kindOf(name) !== "identifier") return true;
  const needsValue = (use: SyntaxNode): boolean =>
    branchDecidedBy(use, syntax) !== undefined ||
    hasKind(use.parent(), ["member_expression", "subscript_expression", "binary_expression"]);
  const scope = enclosingFunction(node, syntax) ?? node.getRoot().root();
  return nodesOfKind(scope, ["identifier"]).some((use) => use.text() === name.text() && needsValue(use));
}
