import type { Language, Syntax } from "./language.ts";
import { fieldOf, hasKind, kindOf, partsOf, type SyntaxNode } from "./node.ts";
import { findPythonDefinitions } from "./python-definitions.ts";
import { readCall, readVariable, SCRIPTING_IDIOMS } from "./scripting.ts";

const syntax: Syntax = {
  kinds: {
    comparison: ["comparison_operator"],
    arithmetic: ["binary_operator"],
    logical: ["boolean_operator"],
    compoundAssignment: ["augmented_assignment"],
    unary: ["not_operator"],
    await: ["await"],
    parentheses: ["parenthesized_expression"],
    conditional: ["conditional_expression"],
    subscript: ["subscript"],
    call: ["call"],
    construction: [],
    if: ["if_statement"],
    expressionStatement: ["expression_statement"],
    function: ["function_definition", "lambda"],
    block: ["block"],
    scope: ["block"],
    identifier: ["identifier"],
    otherMention: [],
    valueList: ["argument_list", "return_statement", "slice"],
    comment: ["comment"],
  },
  operators: {
    and: "and",
    or: "or",
    not: "not",
    otherLogical: [],
    comparison: /^(?:[<>]=?|[!=]=)$|^is|in$/,
    opposites: { "==": "!=", "!=": "==", is: "is not", "is not": "is", in: "not in", "not in": "in" },
    overloaded: ["+", "+=", "*", "/"],
  },
  memberFields: ["attribute"],
  conditionOf,
  statementsIn: partsOf,
  readCall,
  readDeclaration: (statement) =>
    statement.is("expression_statement")
      ? partsOf(statement).flatMap((part) => (part.is("assignment") ? readVariable(part) : []))
      : [],
  readParameter: readVariable,
  isExempt: (node) => hasKind(node, ["type", "decorator", "assert_statement", "raise_statement", "import_statement"]),
};

export const python: Language = {
  name: "Python",
  extensions: { ".py": "python" },
  loadGrammars: async () => ({ python: (await import("@ast-grep/lang-python")).default }),
  files: { buildOutput: ["**/*.pyc"], settings: /(?:^|\/)(?:setup|conf|noxfile|settings|_version|versioneer)\.py$/i },
  syntax,
  idioms: {
    ...SCRIPTING_IDIOMS,
    functionPairs: [
      ["min", "max"],
      ["any", "all"],
      ["math.floor", "math.ceil"],
      [".startswith", ".endswith"],
      [".lstrip", ".rstrip"],
    ],
  },
  verification: { runtime: "python", findDefinitions: findPythonDefinitions, blankLine: /^(?:#|$)/ },
};

/** The `if` of a comprehension and `a if b else c` have no field for their condition. */
function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  const kind = kindOf(node);
  if (kind === "if_clause") return partsOf(node)[0];
  return kind === "conditional_expression" ? partsOf(node)[1] : fieldOf(node, "condition");
}
