import { fieldOf, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "../language/syntax.ts";
import type { Code } from "./operator.ts";
import { functionOf } from "./tree.ts";

export interface Variable {
  name: string;
  /** As annotated. */
  type?: string;
  /** The text of its first value. */
  value?: string;
}

const OPPOSITES = [
  "start end,start stop,begin end,first last,min max,low high,lo hi,lower upper,left right,top bottom,width height",
  "row col,row column,rows cols,x y,i j,a b,key value,key val,k v,old new,prev next,previous current,before after",
  "from to,source target,src dst,src dest,source destination,input output,parent child,expected actual,offset limit",
]
  .flatMap((line) => line.split(","))
  .map((pair) => pair.split(" "));

/** The parameters of the enclosing function, and the variables that its open blocks have declared by this point. */
export function variablesAt(node: SyntaxNode): Variable[] {
  const owner = functionOf(node);
  if (!owner) return [];
  const at = node.range().start.index;
  const declarations: SyntaxNode[] = [];
  for (const outer of node.ancestors()) {
    if (outer.id() === owner.id()) break;
    if (!/^(?:statement_block|block|for_statement)$/.test(kindOf(outer))) continue;
    for (const statement of partsOf(outer)) {
      if (statement.range().end.index > at) break;
      if (!/^(?:lexical_declaration|variable_declaration|expression_statement)$/.test(kindOf(statement))) continue;
      declarations.push(
        ...partsOf(statement).filter((part) => /^(?:variable_declarator|assignment)$/.test(kindOf(part))),
      );
    }
  }
  const parameters = partsOf(fieldOf(owner, "parameters")).filter((one) => one.range().end.index <= at);
  return [...declarations, ...parameters].flatMap((declaration) => variableOf(declaration) ?? []);
}

/** Whether one could be typed for the other: `start` and `end`, `userId` and `orderId`, two of one declared type. */
export function areAlike(a: Variable, b: Variable): boolean {
  if (a.name === b.name) return false;
  if (a.type && b.type && !/^(?:any|unknown|object)$/i.test(a.type)) return a.type === b.type;
  const [ours, theirs] = [wordsOf(a.name), wordsOf(b.name)];
  if (ours.length !== theirs.length) return false;
  const [at, ...more] = ours.flatMap((word, index) => (word === theirs[index] ? [] : index));
  if (at === undefined || more.length > 0 || /^\d/.test(ours[at + 1] ?? "")) return false;
  return (
    at < ours.length - 1 || OPPOSITES.some((pair) => [ours, theirs].every((words) => pair.includes(words[at] ?? "")))
  );
}

/** Whether taking `node` out would leave a variable, function or import that nothing uses, which points at the spot. */
export function leavesUnused(node: SyntaxNode, code: Code): boolean {
  const { start, end } = node.range();
  const scopes = [functionOf(node), code.root].flatMap((scope) => scope ?? []);
  return [...new Set(namesIn(node, code).map((name) => name.text()))].some((name) => {
    if (/^(?:self|cls|(?:Type|Range|Value|Key)?Error|len|isinstance|Array|Number|Object|Math)$/.test(name))
      return false;
    return scopes.some((scope) => {
      const others = namesIn(scope, code, name).filter((use) => {
        const at = use.range().start.index;
        return at < start.index || at >= end.index;
      });
      return others.length === 1;
    });
  });
}

function namesIn(node: SyntaxNode, code: Code, name?: string): SyntaxNode[] {
  const shorthands = ["shorthand_property_identifier", "shorthand_property_identifier_pattern"];
  const kinds = ["identifier", ...(code.language === "python" ? [] : shorthands)];
  const found =
    name === undefined
      ? nodesOfKind(node, kinds)
      : node.findAll({ rule: { any: kinds.map((kind) => ({ kind })), regex: `^${name.replaceAll("$", "\\$")}$` } });
  return found.filter((one) => fieldOf(one.parent(), "attribute")?.id() !== one.id());
}

function variableOf(node: SyntaxNode): Variable | undefined {
  const name = kindOf(node) === "identifier" ? node : partsOf(node)[0];
  if (!name || kindOf(name) !== "identifier" || /pattern$/.test(kindOf(node).replace("assignment_pattern", ""))) {
    return undefined;
  }
  const type = fieldOf(node, "type")?.text().replace(/^:\s*/, "");
  return { name: name.text(), type, value: (fieldOf(node, "value") ?? fieldOf(node, "right"))?.text() };
}

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [name]).map((word) => word.toLowerCase());
}
