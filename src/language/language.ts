import type { DynamicLangRegistrations } from "@ast-grep/napi";
import type { Definition, RuntimeName } from "./definition.ts";
import type { SyntaxNode } from "./node.ts";

/** Everything that `plant` and `verify` know about one programming language. */
export interface Language {
  /** As messages show it. */
  name: string;
  /** The name of the grammar that parses each extension. */
  extensions: Record<string, string>;
  /** Imports the grammars that ast-grep does not have built in. */
  loadGrammars?(): Promise<DynamicLangRegistrations>;
  /** Kinds of node inside which the grammar reports errors in valid code. Those errors are ignored. */
  grammarGaps?: string[];
  files: FileRules;
  syntax: Syntax;
  idioms: Idioms;
  /** Mistakes that only this language allows. `plant` tries them along with its general operators. */
  slips?: Slip[];
  /** Whether the compiler would refuse the code after this mutation, though it still parses. */
  breaksBuild?(mutation: Mutation, node: SyntaxNode, code: Code): boolean;
  /** Absent if `verify` cannot run the language. */
  verification?: Verification;
}

/** A parsed file. */
export interface Code {
  language: Language;
  grammar: string;
  text: string;
  root: SyntaxNode;
}

/** Which files are not the project's own logic. Paths are from the top of the repository. */
export interface FileRules {
  /** Globs of build output. It is made from the clean code, so it is hidden from the agent. */
  buildOutput: string[];
  /** Paths of settings and build scripts, which get no defect. */
  settings?: RegExp;
  /** The paths that this file may have been compiled from. If one exists, the file is build output. */
  compiledFrom?(path: string): string[];
}

/**
 * How the grammar spells the constructs that operators look for. The fields `condition`, `consequence` and
 * `alternative` of an `if`, and `parameters` of a function, are taken to have those names in every grammar.
 */
export interface Syntax {
  kinds: NodeKinds;
  operators: OperatorTokens;
  /** Fields in which an identifier names a member, as in `a.name`, and so is no use of a variable. */
  memberFields: string[];
  /** The expression that decides an `if`, a loop or a conditional expression. Nothing for any other node. */
  conditionOf(node: SyntaxNode): SyntaxNode | undefined;
  /** The statements in the body of an `if`, with or without braces. */
  statementsIn(body: SyntaxNode): SyntaxNode[];
  /** Takes apart a node of `kinds.call` or `kinds.construction`. */
  readCall(call: SyntaxNode): Call;
  /** The variables that a statement declares. It is given statements of every kind. */
  readDeclaration(statement: SyntaxNode): Variable[];
  readParameter(parameter: SyntaxNode): Variable[];
  /** Whether nothing inside this node may be mutated, as with types, assertions, error messages and inline tests. */
  isExempt(node: SyntaxNode): boolean;
  /** Whether the code behaves differently without this `await`. By default it always does. */
  needsAwait?(node: SyntaxNode): boolean;
  /** Whether a compiler checks types. One variable then takes another's place only if both have the same known type. */
  checksTypes?: boolean;
}

/** Each is a list of the grammar's node kinds, and is empty if the language lacks the construct. */
export interface NodeKinds {
  /** These four have a left side, an operator and a right side as their children. */
  comparison: string[];
  arithmetic: string[];
  logical: string[];
  compoundAssignment: string[];
  /** Expressions that may start with `operators.not`. */
  unary: string[];
  /** `await` before an expression. */
  await: string[];
  parentheses: string[];
  /** `a ? b : c`. */
  conditional: string[];
  subscript: string[];
  call: string[];
  /** `new A(b)`. */
  construction: string[];
  if: string[];
  /** A statement that only wraps an expression. */
  expressionStatement: string[];
  function: string[];
  /** Nodes whose children are statements. */
  block: string[];
  /** Nodes whose children may declare variables for the children after them. */
  scope: string[];
  identifier: string[];
  /** Other nodes that mention a variable or an import, such as the `a` of `{ a }`. */
  otherMention: string[];
  /** Nodes that read each identifier among their children, such as a list of arguments. */
  valueList: string[];
  comment: string[];
}

export interface OperatorTokens {
  and: string;
  or: string;
  not: string;
  /** Other operators that short-circuit. */
  otherLogical: string[];
  comparison: RegExp;
  /** For each test of equality or membership, the operator that negates it. */
  opposites: Record<string, string>;
  /** Arithmetic operators that also work on text, lists or paths. */
  overloaded: string[];
}

/** What common things look like in the language's source text. */
export interface Idioms {
  /**
   * Functions that are easily mixed up. A name that starts with a dot is a method. List only what the language itself
   * provides, so that the other function is sure to exist.
   */
  functionPairs: [string, string][];
  /** A statement that reports an error. */
  failure: RegExp;
  /** A statement that leaves early with no result. */
  earlyExit: RegExp;
  /** The callee of a call that only logs or asserts. */
  logging: RegExp;
  /** A condition about the platform, of which one side never runs. */
  platformTest: RegExp;
  /** Names that need no declaration or import. */
  builtIn: RegExp;
  /** The start of a line that is a comment. */
  commentStart: RegExp;
  /** Text that a compiler leaves in its output. */
  compilerMark?: RegExp;
}

export interface Call {
  /** The node that names the function: `max` in `Math.max(a, b)`. */
  name?: SyntaxNode;
  /** All that is called, as written: `Math.max`. */
  callee: string;
  args: SyntaxNode[];
}

export interface Variable {
  name: string;
  /** As annotated. */
  type?: string;
  /** The text of its first value. */
  value?: string;
}

/** What the answer key says of a mutation. */
export interface Fault {
  /** What goes wrong afterwards. */
  why: string;
  /** Words by which a reviewer who found it would name it, and that other remarks on its line would not use. */
  keywords: string[];
}

/** Replaces a range of `Code.text`. */
export interface Mutation extends Fault {
  start: number;
  end: number;
  replace: string;
}

export interface Slip {
  /** Starts the id of each of its defects. */
  name: string;
  /** The kinds of node that `make` is given. */
  kinds: string[];
  /** The node's new text, or nothing to leave it alone. An empty text removes the whole statement, lines and all. */
  make(node: SyntaxNode, code: Code): SlipEdit | undefined;
}

export interface SlipEdit extends Fault {
  replace: string;
  /** The range of `Code.text` to replace, if it is not the node's. It is replaced as it is, even by an empty text. */
  range?: [start: number, end: number];
}

export interface Verification {
  runtime: RuntimeName;
  /** The functions of a file that a probe can aim at. */
  findDefinitions(root: SyntaxNode): Definition[];
  /** A trimmed line that is empty or holds only a comment. */
  blankLine: RegExp;
}
