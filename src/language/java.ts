import { breakForContinue, droppedNullCheck, droppedReturn } from "./control-slips.ts";
import { breaksJavaBuild } from "./java-build.ts";
import { droppedClose, droppedSynchronized, droppedTryWithResources, droppedUnlock } from "./java-resources.ts";
import { BLOCKS, FUNCTIONS, listDeclared } from "./java-scope.ts";
import { discardedResult, droppedBreak, referenceEquality, selfAssignment } from "./java-slips.ts";
import type { Language, Syntax, Variable } from "./language.ts";
import { fieldOf, hasKind, kindOf, partsOf, type SyntaxNode } from "./node.ts";

const LOOPS = ["for_statement", "enhanced_for_statement", "while_statement", "do_statement"];
/** The argument of these constructors only reserves room. */
const GROWING = /^(?:String(?:Builder|Buffer|Writer)|Array(?:List|Deque)|\w*Hash(?:Map|Set)|ByteArrayOutputStream)\b/;

const syntax: Syntax = {
  kinds: {
    comparison: ["binary_expression"],
    arithmetic: ["binary_expression"],
    logical: ["binary_expression"],
    compoundAssignment: ["assignment_expression"],
    unary: ["unary_expression"],
    await: [],
    parentheses: ["parenthesized_expression"],
    conditional: ["ternary_expression"],
    subscript: ["array_access"],
    call: ["method_invocation"],
    construction: ["object_creation_expression"],
    if: ["if_statement"],
    expressionStatement: ["expression_statement"],
    // Like a lambda, an inner class can use only those variables around it that are never assigned again.
    function: [...FUNCTIONS, "class_body"],
    block: BLOCKS,
    scope: [...BLOCKS, "for_statement"],
    identifier: ["identifier"],
    otherMention: ["type_identifier"],
    valueList: ["argument_list", "return_statement"],
    comment: ["line_comment", "block_comment"],
  },
  operators: {
    and: "&&",
    or: "||",
    not: "!",
    otherLogical: [],
    comparison: /^(?:[<>]=?|[!=]=)$/,
    opposites: { "==": "!=", "!=": "==" },
    // `breaksJavaBuild` tells numbers from strings by their types.
    overloaded: [],
  },
  memberFields: ["field"],
  conditionOf: (node) => (kindOf(node) === "switch_expression" ? undefined : fieldOf(node, "condition")),
  statementsIn: (body) => (kindOf(body) === "block" ? partsOf(body) : [body]),
  readCall(call) {
    const name = fieldOf(call, "name", "type");
    const callee = [fieldOf(call, "object"), name].flatMap((part) => part?.text() ?? []).join(".");
    return { name, callee, args: partsOf(fieldOf(call, "arguments")) };
  },
  readDeclaration: (statement) => (kindOf(statement) === "local_variable_declaration" ? readVariables(statement) : []),
  readParameter: readVariables,
  isExempt,
  checksTypes: true,
};

export const java: Language = {
  name: "Java",
  extensions: { ".java": "java" },
  loadGrammars: async () => ({ java: (await import("@ast-grep/lang-java")).default }),
  files: {
    // Not every `target` or `build`: a package may have either name.
    buildOutput: [
      "**/*.class",
      "target/**",
      "**/target/{classes,test-classes,generated-*,maven-*,*-reports,site,apidocs}/**",
      "**/target/*.{jar,war}",
      "**/build/{classes,libs,generated,reports,test-results,tmp}/**",
    ],
    settings: /(?:^|\/)(?:module|package)-info\.java$|(?:^|\/)(?:buildSrc|src\/jmh)\//,
  },
  syntax,
  idioms: {
    functionPairs: [
      ["Math.min", "Math.max"],
      ["Math.floor", "Math.ceil"],
      [".anyMatch", ".allMatch"],
      [".startsWith", ".endsWith"],
      [".indexOf", ".lastIndexOf"],
    ],
    failure: /^throw\b/,
    earlyExit: /^(?:continue|return(?: (?:null|false|Optional\.empty\(\)))?);$/,
    logging: /^(?:this\.)?(?:log|logger|System\.err|Assert)\.|^Objects\.hash$/i,
    platformTest: /\b(?:os\.name|java\.version|SDK_INT|IS_OS_\w+|is(?:Debug|Trace|Info)Enabled|isLoggable)\b/,
    builtIn:
      /^(?:String|Object|Math|Integer|Long|Double|Character|(?:Runtime|Illegal(?:Argument|State)|NullPointer|NumberFormat|IndexOutOfBounds|UnsupportedOperation)Exception|length|size|equals|isEmpty|close|unlock)$/,
    commentStart: /^(?:\/\/|\/?\*)/,
  },
  slips: [
    referenceEquality,
    droppedBreak,
    selfAssignment,
    discardedResult,
    droppedUnlock,
    droppedClose,
    droppedTryWithResources,
    droppedSynchronized,
    droppedNullCheck("null"),
    droppedReturn,
    breakForContinue({
      breakable: [...LOOPS, "switch_expression"],
      endsByItself: (statement) =>
        kindOf(statement) === "enhanced_for_statement" ||
        (hasKind(statement, ["for_statement", "while_statement"]) &&
          !/^\(?true\)?$|[^!=<>]=[^=]/.test(fieldOf(statement, "condition")?.text() ?? "true")),
    }),
  ],
  breaksBuild: breaksJavaBuild,
};

/** A variable that is declared with no value gets no type, so that it never stands in for another. */
function readVariables(node: SyntaxNode): Variable[] {
  return listDeclared(node).map(({ name, type, value, isAssigned }) => ({
    name,
    value,
    type: isAssigned ? type : undefined,
  }));
}

/** Any arithmetic gives a valid `hashCode`. */
function isExempt(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (kind === "method_declaration") return fieldOf(node, "name")?.text() === "hashCode";
  if (kind === "object_creation_expression")
    return (
      GROWING.test(fieldOf(node, "type")?.text() ?? "") && !partsOf(node).some((part) => kindOf(part) === "class_body")
    );
  return ["annotation", "throw_statement", "assert_statement", "switch_label"].includes(kind);
}
