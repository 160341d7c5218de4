import type { Language, Syntax, Variable } from "./language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "./node.ts";
import { inferBindingType } from "./rust-bindings.ts";
import { breaksRustBuild } from "./rust-build.ts";
import { RUST_CALL_SLIPS } from "./rust-call-slips.ts";
import { RUST_ERROR_SLIPS } from "./rust-error-slips.ts";
import { RUST_FLOW_SLIPS } from "./rust-flow-slips.ts";
import { attributesOn, marksTest } from "./rust-tests.ts";
import { STANDARD_NAME } from "./rust-uses.ts";

/** Types and constants are worked out by the compiler, which refuses a wrong length or an overflow. */
const EXEMPT_KINDS = ["const_item", "static_item", "const_block", "enum_item", "array_type", "type_arguments"];
/** What a macro does with its arguments is unknown. */
const MACRO_KINDS = ["token_tree", "macro_definition"];

const syntax: Syntax = {
  kinds: {
    comparison: ["binary_expression"],
    arithmetic: ["binary_expression"],
    logical: ["binary_expression"],
    compoundAssignment: ["compound_assignment_expr"],
    unary: ["unary_expression"],
    // The compiler warns of a future that is only dropped. The slip `unawaited-future` is the form that it accepts.
    await: [],
    parentheses: ["parenthesized_expression"],
    conditional: [],
    subscript: ["index_expression"],
    call: ["call_expression"],
    construction: [],
    if: ["if_expression"],
    expressionStatement: ["expression_statement"],
    function: ["function_item"],
    block: ["block"],
    scope: ["block"],
    identifier: ["identifier"],
    otherMention: [],
    valueList: ["arguments", "return_expression", "range_expression"],
    comment: ["line_comment", "block_comment"],
  },
  operators: {
    and: "&&",
    or: "||",
    not: "!",
    otherLogical: [],
    comparison: /^(?:[<>]=?|[!=]=)$/,
    opposites: { "==": "!=", "!=": "==" },
    // `breaksBuild` tells numbers by their types, which is surer than by their names.
    overloaded: [],
  },
  memberFields: ["field"],
  checksTypes: true,
  conditionOf: (node) => fieldOf(node, "condition"),
  statementsIn: partsOf,
  readCall(call) {
    const callee = fieldOf(call, "function");
    const name = fieldOf(callee, "field", "name") ?? callee;
    return { name, callee: callee?.text() ?? "", args: partsOf(fieldOf(call, "arguments")) };
  },
  readDeclaration: (statement) => (statement.is("let_declaration") ? readVariable(statement) : []),
  readParameter: readVariable,
  isExempt: (node) =>
    hasKind(node, [...EXEMPT_KINDS, ...MACRO_KINDS]) ||
    (node.is("array_expression") && fieldOf(node, "length") !== undefined) ||
    attributesOn(node).some(marksTest),
};

export const rust: Language = {
  name: "Rust",
  extensions: { ".rs": "rust" },
  loadGrammars: async () => ({ rust: (await import("@ast-grep/lang-rust")).default }),
  grammarGaps: MACRO_KINDS,
  files: {
    buildOutput: ["**/target/{debug,release,doc,package}/**"],
    settings: /(?:^|\/)(?:(?<!src\/(?:.*\/)?)build\.rs$|(?:fuzz|xtask)\/)/,
  },
  syntax,
  idioms: {
    functionPairs: [
      [".min", ".max"],
      ["cmp::min", "cmp::max"],
      ["std::cmp::min", "std::cmp::max"],
      [".any", ".all"],
      [".floor", ".ceil"],
      [".starts_with", ".ends_with"],
      [".trim_start", ".trim_end"],
    ],
    failure: /^(?:return (?:Some\()?Err\(|(?:\w+::)?bail!)/,
    earlyExit: /^(?:continue|return(?: (?:None|false|Ok\((?:\(\)|None|false)\)))?);?$/,
    logging: /^(?:log|tracing)::|\.expect$/,
    platformTest: /\bcfg!|\bsize_of::/,
    builtIn: STANDARD_NAME,
    commentStart: /^\/\//,
  },
  slips: [...RUST_ERROR_SLIPS, ...RUST_CALL_SLIPS, ...RUST_FLOW_SLIPS],
  breaksBuild: breaksRustBuild,
};

/** The variable of a parameter or a `let`. There is none if it destructures. */
function readVariable(node: SyntaxNode): Variable[] {
  const name = fieldOf(node, "pattern");
  if (!name?.is("identifier")) return [];
  return [{ name: name.text(), type: inferBindingType(name), value: fieldOf(node, "value")?.text() }];
}
