import { randomBytes } from "node:crypto";
import { findInlineHandlers } from "../../../language/javascript-handlers.ts";
import { nodesOfKind, type SyntaxNode } from "../../../language/node.ts";
import type { TracerInput } from "../../trace.ts";
import type { Instrumented } from "./layout.ts";

const FUNCTIONS = [
  "function_declaration",
  "function_expression",
  "generator_function",
  "generator_function_declaration",
  "arrow_function",
  "method_definition",
];
const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];

type Insertion = { at: number; text: string };

/** Only inserts text, and no line breaks, so every line keeps its number. */
export function instrument(tree: SyntaxNode, source: string, target: TracerInput["target"]): Instrumented | undefined {
  const node = findFunction(tree, target);
  const parameters = node?.field("parameters") ?? node?.field("parameter");
  const body = node?.field("body");
  if (!node || !parameters || !body) return undefined;
  const hook = `__overclaim_${randomBytes(6).toString("hex")}`;
  const list = parameters.is("identifier") ? [parameters] : codeChildren(parameters);
  const [opening, closing] = wrapInFrame(node, parameters, list, target.name, hook);
  const counted = countStatements(body, target.lines, hook);

  let text = "";
  let from = 0;
  for (const insertion of [...opening, ...counted.insertions, closing].sort((a, b) => a.at - b.at)) {
    text += source.slice(from, insertion.at) + insertion.text;
    from = insertion.at;
  }
  const outermost = target.name.split(".")[0] ?? "";
  const isBinding = nodesOfKind(tree, ["identifier"]).some((identifier) => identifier.text() === outermost);
  const exposed = isBinding && outermost !== "default" ? outermost : "undefined";
  return {
    hook,
    source: `${text}${source.slice(from)}\n;${hook}.loaded(() => ${exposed}, {${listReaders(tree)}});\n`,
    lines: counted.lines,
    names: list.map((parameter) => (parameter.field("left") ?? parameter).text().replace(/^\.\.\./, "")),
  };
}

/** Lets a data probe name the file's functions, and the classes and constants that it defines or imports. */
function listReaders(tree: SyntaxNode): string {
  const declared = nodesOfKind(tree, ["function_declaration", "arrow_function"]).flatMap(
    (node) => (node.is("arrow_function") ? node.parent() : node)?.field("name") ?? [],
  );
  const capitalised = tree.findAll({
    rule: { regex: "^[A-Z]", any: [{ kind: "identifier" }, { kind: "shorthand_property_identifier_pattern" }] },
  });
  const names = new Set([...declared, ...capitalised].map((node) => node.text()));
  return [...names]
    .flatMap((name) => (/^[A-Za-z]\w*$/.test(name) && !(name in globalThis) ? `${name}:()=>${name}` : []))
    .join(",");
}

/** The widest function in the span, preferring one of the target's name, since several may share a line. */
function findFunction(tree: SyntaxNode, { name, lines }: TracerInput["target"]): SyntaxNode | undefined {
  const handler = findInlineHandlers(tree).find((each) => each.name === name)?.node;
  if (handler && findCodeEnd(handler).line < lines[1] && findCodeEnd(handler).line >= lines[0] - 1) return handler;
  const last = name.split(".").at(-1);
  const height = (node: SyntaxNode): number => node.range().end.line - node.range().start.line;
  const within = nodesOfKind(tree, FUNCTIONS)
    .filter(
      (node) => findCodeEnd(node).line < lines[1] && (node.field("body") ?? node).range().start.line >= lines[0] - 1,
    )
    .sort((a, b) => height(b) - height(a));
  return within.find((node) => candidateNames(node).some((own) => own === last)) ?? within[0];
}

function candidateNames(node: SyntaxNode): (string | undefined)[] {
  const parent = node.parent();
  const holder = parent?.field("name") ?? parent?.field("key") ?? parent?.field("left") ?? parent?.field("property");
  return [node.field("name"), holder].map((name) => name?.text().replace(/["']/g, "").split(".").at(-1));
}

/**
 * `f(a, b) { … }` becomes `f($0, $1) { return hook.call(arguments, () => this, (a, b) => { … }) }`. The arrow keeps
 * `this`, `super` and `new.target`, and the placeholder parameters keep `f.length`.
 */
function wrapInFrame(
  node: SyntaxNode,
  parameters: SyntaxNode,
  list: SyntaxNode[],
  name: string,
  hook: string,
): [Insertion[], Insertion] {
  const has = (token: string): boolean => node.children().some((child) => child.kind() === token);
  const optional = list.findIndex((each) => each.is("assignment_pattern") || each.is("rest_pattern"));
  const placeholders = Array.from({ length: optional < 0 || has("set") ? list.length : optional }, (_, n) => `$oc${n}`);
  const async = has("async") ? "async " : "";
  const { start, end } = parameters.range();
  const close = findCodeEnd(node).index;
  if (node.is("arrow_function")) {
    const all = [...placeholders, "...$oc"].join(",");
    const self = node.parent()?.is("field_definition") ? "()=>this" : "null";
    return [[{ at: start.index, text: `(${all})=>${hook}.call([${all}],${self},${async}` }], { at: close, text: ")" }];
  }
  const first = codeChildren(node.field("body") ?? node)[0]?.text() ?? "";
  const head = `(${placeholders.join(",")}){${/^["']use strict["']/.test(first) ? '"use strict";' : ""}return `;
  const closing = { at: close, text: ")}" };
  if (has("*")) {
    const inner = `${async}function*`;
    return [[{ at: start.index, text: `${head}yield* ${hook}.iterate(arguments,()=>this,${inner}` }], closing];
  }
  const self = name.includes(".") ? "()=>this" : "null";
  const opening = { at: start.index, text: `${head}${hook}.call(arguments,${self},${async}` };
  return [[opening, { at: end.index, text: "=>" }], closing];
}

/** A line belongs to the innermost statement that covers it. */
function countStatements(body: SyntaxNode, [first, last]: [number, number], hook: string) {
  const statements: { node: SyntaxNode; bare: boolean }[] = [];
  const holders = ["statement_block", "switch_case", "switch_default", "if_statement", "else_clause", ...LOOPS];
  for (const holder of nodesOfKind(body, holders)) {
    const kind = String(holder.kind());
    const bare = !/^(?:statement_block|switch_)/.test(kind);
    const inner = holder.field("consequence") ?? (LOOPS.includes(kind) ? holder.field("body") : null);
    for (const node of inner ? [inner] : codeChildren(holder)) {
      if (node.is("statement_block") || !/_(?:statement|declaration)$/.test(String(node.kind()))) continue;
      if (!(node.is("expression_statement") && node.child(0)?.is("string"))) statements.push({ node, bare });
    }
  }
  statements.sort((a, b) => a.node.range().start.index - b.node.range().start.index);

  const owners = new Map<number, number>();
  for (let line = first; line <= last; line++) owners.set(line, 0);
  const lines: number[][] = [[]];
  const [openings, closings]: [Insertion[], Insertion[]] = [[], []];
  for (const { node, bare } of statements) {
    const [start, end] = [node.range().start, findCodeEnd(node)];
    for (let line = start.line + 1; line <= end.line + 1; line++) owners.set(line, lines.length);
    openings.push({ at: start.index, text: `${bare ? "{" : ""}${hook}.ran(${lines.length});` });
    if (bare) closings.push({ at: end.index, text: "}" });
    lines.push([start.line + 1]);
  }
  for (const [line, owner] of owners) if (lines[owner]?.[0] !== line) lines[owner]?.push(line);
  return { insertions: [...closings, ...openings], lines };
}

/** Where a semicolon is left out, the parser counts the comments that follow as part of the node. */
function findCodeEnd(node: SyntaxNode): { line: number; index: number } {
  const last = node.children().findLast((child) => !child.is("comment"));
  return last ? findCodeEnd(last) : node.range().end;
}

function codeChildren(node: SyntaxNode): SyntaxNode[] {
  return node.children().filter((child) => child.isNamed() && !child.is("comment"));
}
