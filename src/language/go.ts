import { breakForContinue, droppedNullCheck, droppedReturn } from "./control-slips.ts";
import { breaksGoBuild } from "./go-build.ts";
import { ignoredError, swallowedError } from "./go-errors.ts";
import { FUNCTIONS, readVariables, SCOPES } from "./go-scope.ts";
import { droppedDefer, droppedLock, droppedUnlock, valueReceiver } from "./go-slips.ts";
import type { Language, Syntax } from "./language.ts";
import { fieldOf, hasKind, kindOf, partsOf, type SyntaxNode } from "./node.ts";

const syntax: Syntax = {
  kinds: {
    comparison: ["binary_expression"],
    arithmetic: ["binary_expression"],
    logical: ["binary_expression"],
    compoundAssignment: ["assignment_statement"],
    unary: ["unary_expression"],
    await: [],
    parentheses: ["parenthesized_expression"],
    conditional: [],
    subscript: ["index_expression", "slice_expression"],
    call: ["call_expression"],
    construction: [],
    if: ["if_statement"],
    expressionStatement: ["expression_statement"],
    function: FUNCTIONS,
    block: ["statement_list"],
    scope: SCOPES,
    identifier: ["identifier"],
    otherMention: [],
    valueList: ["argument_list"],
    comment: ["comment"],
  },
  operators: {
    and: "&&",
    or: "||",
    not: "!",
    otherLogical: [],
    comparison: /^(?:[<>]=?|[!=]=)$/,
    opposites: { "==": "!=", "!=": "==" },
    // `breaksGoBuild` tells numbers from strings by their types.
    overloaded: [],
  },
  memberFields: [],
  conditionOf,
  statementsIn: (body) => partsOf(partsOf(body)[0]),
  readCall(call) {
    const callee = fieldOf(call, "function");
    const args = partsOf(fieldOf(call, "arguments"));
    return { name: fieldOf(callee, "field") ?? callee, callee: callee?.text() ?? "", args };
  },
  readDeclaration: readVariables,
  readParameter: readVariables,
  isExempt: (node) => hasKind(node, ["const_declaration", "array_type"]) || isCapacity(node),
  checksTypes: true,
};

export const go: Language = {
  name: "Go",
  extensions: { ".go": "go" },
  loadGrammars: async () => ({ go: (await import("@ast-grep/lang-go")).default }),
  files: { buildOutput: [], settings: /(?:^|\/)(?:doc|magefile|tools)\.go$|(?:^|\/)(?:_[^/]+|mocks?)\// },
  syntax,
  idioms: {
    functionPairs: [
      ["min", "max"],
      ["math.Min", "math.Max"],
      ["math.Floor", "math.Ceil"],
      ...["strings", "bytes"].flatMap((from): [string, string][] => [
        [`${from}.HasPrefix`, `${from}.HasSuffix`],
        [`${from}.TrimPrefix`, `${from}.TrimSuffix`],
        [`${from}.TrimLeft`, `${from}.TrimRight`],
        [`${from}.Index`, `${from}.LastIndex`],
      ]),
    ],
    failure: /^panic\(|^return\b.{0,80}(?:\berr\b|\berr[A-Z]|Err|\berrors\.)/,
    earlyExit: /^(?:continue|return(?: (?:nil|false|""|0|-1)(?:, (?:nil|false))?)?)$/,
    logging: /^(?:panic|print(?:ln)?|fmt\.Errorf|errors\.(?:New|Wrapf?))$|(?:^|\.)(?:[sk]?log|[lL]ogger|logrus|zap)\./,
    platformTest: /\bruntime\.GO(?:OS|ARCH)\b/,
    // Imports are not built in, but `breaksGoBuild` keeps each of them in use.
    builtIn: /^(?:len|cap|make|new|append|panic|string|fmt|errors|strings)$/,
    commentStart: /^\/\//,
  },
  slips: [
    ignoredError,
    swallowedError,
    droppedDefer,
    droppedUnlock,
    droppedLock,
    valueReceiver,
    droppedNullCheck("nil"),
    droppedReturn,
    breakForContinue({
      breakable: ["for_statement", "expression_switch_statement", "type_switch_statement", "select_statement"],
      endsByItself(statement) {
        const [head] = kindOf(statement) === "for_statement" ? partsOf(statement) : [];
        return kindOf(head) === "range_clause" || [statement, head].some((one) => one && conditionOf(one));
      },
    }),
  ],
  breaksBuild: breaksGoBuild,
};

/** `for a < b {}` has no field for its condition. */
function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  if (kindOf(node) !== "for_statement") return fieldOf(node, "condition");
  const [head] = partsOf(node);
  return hasKind(head, ["for_clause", "range_clause", "block"]) ? undefined : head;
}

/** Room that is reserved ahead changes no result. */
function isCapacity(node: SyntaxNode): boolean {
  const call = kindOf(node.parent()) === "argument_list" ? node.parent()?.parent() : undefined;
  if (!call) return false;
  const { callee, args } = syntax.readCall(call);
  const capacity = kindOf(args[0]) === "map_type" ? args[1] : args[2];
  return callee.endsWith(".Grow") || (callee === "make" && capacity?.id() === node.id());
}
