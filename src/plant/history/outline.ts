// A file as tokens and nested statements. Layout, comments, quote style and erased types leave no trace in the tokens,
// so two versions of a file can be compared across a reformatting.
import type { Code } from "../../language/language.ts";
import { fieldOf, hasToken, isComment, kindOf, type SyntaxNode } from "../../language/node.ts";

/** Offsets into the text, the end excluded. */
export interface Span {
  start: number;
  end: number;
}

/** Indexes into the tokens, the end excluded. */
export interface Run {
  from: number;
  to: number;
}

export interface Token extends Span {
  /** What tokens are compared by. */
  key: string;
  kind: string;
}

export interface Statement extends Span, Run {
  kind: string;
  blocks: Block[];
}

export interface Block extends Run {
  statements: Statement[];
}

export interface FunctionSpan extends Span {
  /** Empty if it has none. */
  name: string;
  bodyStart: number;
}

export interface Outline {
  code: Code;
  tokens: Token[];
  /** Docstrings too. */
  comments: Span[];
  top: Block;
  /** Outer ones first. */
  functions: FunctionSpan[];
}

const BLOCK =
  /^(?:(?:statement_|switch_|match_)?block|(?:statement|declaration)_list|(?:class|switch|constructor)_body)$/;
/** Nodes whose statements follow a colon. */
const CASE = /^(?:(?:switch|expression|default|type)_case|switch_default|switch_block_statement_group)$/;
const STRING = /^(?:string|(?:interpreted_|raw_)?string_literal|regex)$/;
/** Parents in which brackets around an expression only lay it out. */
const LAYOUT_PARENT = /^(?:return_statement|arguments|argument_list|variable_declarator|assignment\w*|pair)$/;
/** By language, the nodes that have no effect when the program runs. */
const ERASED: Record<string, RegExp> = {
  TypeScript:
    /^(?:\w*_annotation|type_(?:arguments|parameters|alias_declaration)|(?:interface|ambient)_declaration|function_signature)$/,
  Python: /^(?:type|->)$/,
};

export function readOutline(code: Code): Outline {
  const { text, language } = code;
  const outline: Outline = { code, tokens: [], comments: [], top: { from: 0, to: 0, statements: [] }, functions: [] };
  const { tokens, comments, functions } = outline;

  function addBlock(children: SyntaxNode[], kind: string): Block {
    const statements: Statement[] = [];
    let from = tokens.length;
    for (const child of children) {
      const [first, blocks]: [number, Block[]] = [tokens.length, []];
      if (isDocstring(child, kind)) comments.push(spanOf(child));
      else visit(child, kind, blocks);
      if (child.isNamed() && tokens.length > first)
        statements.push({ kind: kindOf(child), ...spanOf(child), from: first, to: tokens.length, blocks });
      else if (kindOf(child) === "{") from = tokens.length;
    }
    // Where indentation ends a block, a token stands for that, or moving a line out of a block would change nothing.
    const end = tokens.at(-1)?.end ?? 0;
    if (kind === "block" && kindOf(children[0]) !== "{") tokens.push({ key: "", kind: "dedent", start: end, end });
    return { from, to: statements.at(-1)?.to ?? from, statements };
  }

  function visit(node: SyntaxNode, parent: string, blocks: Block[]): void {
    const kind = kindOf(node);
    if (isComment(node)) return void comments.push(spanOf(node));
    const exported = kind === "export_statement" ? kindOf(fieldOf(node, "declaration")) : kind;
    if (ERASED[language.name]?.test(exported) || (kind === "import_statement" && hasToken(node, "type"))) return;
    let children = STRING.test(kind) ? [] : node.children();
    if (children.length === 0) {
      const span = spanOf(node);
      const key = text.slice(span.start, span.end).replace(/^(\w*)'(.*)'$/s, '$1"$2"');
      if (key.trim() === "" || (key === ";" && !language.syntax.checksTypes)) return;
      if (/^[)\]}]$/.test(key) && tokens.at(-1)?.key === "," && parent !== "tuple") tokens.pop();
      return void tokens.push({ key, kind, ...span });
    }
    if (language.syntax.kinds.function.includes(kind)) {
      const name = (fieldOf(node, "name") ?? fieldOf(node.parent(), "name"))?.text() ?? "";
      functions.push({ name, ...spanOf(node), bodyStart: spanOf(fieldOf(node, "body") ?? node).start });
    }
    if (BLOCK.test(kind)) return void blocks.push(addBlock(children, kind));
    if (kind === "parenthesized_expression" && LAYOUT_PARENT.test(parent)) children = children.slice(1, -1);
    if (/^(?:as|satisfies|non_null)_expression$/.test(kind)) children = children.slice(0, 1);
    if (/^typed_\w*parameter$|^assignment$/.test(kind)) children = children.filter((child) => kindOf(child) !== ":");
    const body = CASE.test(kind) ? children.splice(children.findIndex((child) => kindOf(child) === ":") + 1) : [];
    for (const child of children) visit(child, kind, blocks);
    if (body.length > 0) blocks.push(addBlock(body, kind));
  }

  outline.top = addBlock(code.root.children(), kindOf(code.root));
  return outline;
}

export function readKeys({ tokens }: Outline, { from, to }: Run): string[] {
  return tokens.slice(Math.max(0, from), to).map(({ key }) => key);
}

/** The statements of a block at every depth, outer ones first. */
export function listStatements({ statements }: Block): Statement[] {
  return statements.flatMap((statement) => [statement, ...statement.blocks.flatMap(listStatements)]);
}

/** The functions around an offset, outermost first. */
export function functionsAround({ functions }: Outline, offset: number): FunctionSpan[] {
  return functions.filter(({ start, end }) => start < offset && offset < end);
}

export function spanOf(node: SyntaxNode): Span {
  const { start, end } = node.range();
  return { start: start.index, end: end.index };
}

function isDocstring(statement: SyntaxNode, parent: string): boolean {
  return (
    (parent === "block" || parent === "module") &&
    kindOf(statement) === "expression_statement" &&
    kindOf(statement.child(0)) === "string"
  );
}
