// What JavaScript, TypeScript and Python have in common.
import type { Call, Idioms, Variable } from "./language.ts";
import { fieldOf, kindOf, partsOf, type SyntaxNode } from "./node.ts";

/** One set for all three, since each borrows the others' words: `self`, `raise(…)`, `print`, `NODE_ENV`. */
export const SCRIPTING_IDIOMS: Omit<Idioms, "functionPairs"> = {
  failure: /^(?:throw|raise)\b|^return\b.{0,80}(?:\berr\b|[eE]rror|reject|fail|status\([45])/,
  earlyExit: /^(?:continue|return(?: (?:null|undefined|None|false|False))?);?$/,
  logging: /^(?:(?:this|self)\.)?_?(?:console|log|logger|logging|debug|warn|warnings|print|assert|invariant)\b/i,
  platformTest:
    /__name__|TYPE_CHECKING|sys\.(?:version|platform)|require\.main|import\.meta|NODE_ENV|process\.platform|typeof (?:module|define|exports|window|self|global|Symbol)/,
  builtIn: /^(?:self|cls|(?:Type|Range|Value|Key)?Error|len|isinstance|Array|Number|Object|Math)$/,
  commentStart: /^(?:#|\/\/)/,
  compilerMark: /^\/\/# sourceMappingURL=|^Object\.defineProperty\(exports, ["']__esModule/m,
};

const WRAPPERS = /^(?:parenthesized|as|satisfies|non_null|await)_expression$|^await$/;

/** The expression inside any brackets, casts and `await`. */
export function unwrap(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPERS.test(kindOf(node)) ? partsOf(node)[0] : undefined;
  return inner ? unwrap(inner) : node;
}

export function readCall(call: SyntaxNode): Call {
  const callee = fieldOf(call, "function", "constructor");
  return {
    name: fieldOf(callee, "property", "attribute") ?? callee,
    callee: callee?.text() ?? "",
    args: partsOf(fieldOf(call, "arguments")),
  };
}

/** The variable of a parameter, a declarator or an assignment. There is none if it destructures or spreads. */
export function readVariable(node: SyntaxNode): Variable[] {
  const kind = kindOf(node);
  const name = kind === "identifier" ? node : partsOf(node)[0];
  if (!name?.is("identifier") || (kind.endsWith("pattern") && kind !== "assignment_pattern")) return [];
  const type = fieldOf(node, "type")?.text().replace(/^:\s*/, "");
  return [{ name: name.text(), type, value: fieldOf(node, "value", "right")?.text() }];
}

/** A function's parameter nodes. The lone parameter of `x => x` is in a field of its own. */
export function parameterNodes(definition: SyntaxNode): SyntaxNode[] {
  const only = fieldOf(definition, "parameter");
  return only ? [only] : partsOf(fieldOf(definition, "parameters"));
}
