import type { Code, Syntax, Variable } from "../language/language.ts";
import { fieldOf, hasKind, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "../language/node.ts";
import { enclosingFunction } from "../language/tree.ts";

const OPPOSITES = [
  "start end,start stop,begin end,first last,min max,low high,lo hi,lower upper,left right,top bottom,width height",
  "row col,row column,rows cols,x y,i j,a b,key value,key val,k v,old new,prev next,previous current,before after",
  "from to,source target,src dst,src dest,source destination,input output,parent child,expected actual,offset limit",
]
  .flatMap((line) => line.split(","))
  .map((pair) => pair.split(" "));

/** A statement or a parameter. Its variables are read on first use, since finding their types can be slow. */
interface Declarer {
  node: SyntaxNode;
  end: number;
  variables?: Variable[];
}

/** For each file, the parts of its blocks and parameter lists, by their ids. Every mention of a variable needs them. */
const declarers = new WeakMap<Code, Map<number, Declarer[]>>();

/** The local variables that are declared before this node, innermost block first, then its function's parameters. */
export function variablesInScope(node: SyntaxNode, code: Code): Variable[] {
  const { syntax } = code.language;
  const ancestors = node.ancestors();
  const depth = ancestors.findIndex((outer) => hasKind(outer, syntax.kinds.function));
  if (depth < 0) return [];
  const at = node.range().start.index;
  const readBefore = (list: MaybeNode, read: (part: SyntaxNode) => Variable[]): Variable[] =>
    listDeclarers(list, code)
      .filter(({ end }) => end <= at)
      .flatMap((part) => (part.variables ??= read(part.node)));
  const scopes = ancestors.slice(0, depth).filter((outer) => hasKind(outer, syntax.kinds.scope));
  const variables = [
    ...scopes.flatMap((scope) => readBefore(scope, (statement) => syntax.readDeclaration(statement))),
    ...readBefore(fieldOf(ancestors[depth], "parameters"), (parameter) => syntax.readParameter(parameter)),
  ];
  // A variable that is shadowed may have another type than the one that its name now means.
  const isVisible = (one: Variable): boolean => variables.find(({ name }) => name === one.name) === one;
  return syntax.checksTypes ? variables.filter(isVisible) : variables;
}

function listDeclarers(list: MaybeNode, code: Code): Declarer[] {
  if (!list) return [];
  const known = declarers.get(code) ?? new Map<number, Declarer[]>();
  const parts = known.get(list.id()) ?? partsOf(list).map((node) => ({ node, end: node.range().end.index }));
  declarers.set(code, known.set(list.id(), parts));
  return parts;
}

/** Whether one could be typed for the other: `start` and `end`, `userId` and `orderId`, two of one declared type. */
export function areConfusable(a: Variable, b: Variable, { checksTypes }: Syntax): boolean {
  if (a.name === b.name || (checksTypes && (!a.type || a.type !== b.type))) return false;
  if (a.type && b.type && !/^(?:any|unknown|object)$/i.test(a.type)) return a.type === b.type;
  const [ours, theirs] = [splitName(a.name), splitName(b.name)];
  if (ours.length !== theirs.length) return false;
  // The names must differ in exactly one word. If that is the last word, the two must be opposites.
  const [at, ...more] = ours.flatMap((word, index) => (word === theirs[index] ? [] : index));
  if (at === undefined || more.length > 0 || /^\d/.test(ours[at + 1] ?? "")) return false;
  return (
    at < ours.length - 1 || OPPOSITES.some((pair) => [ours, theirs].every((words) => pair.includes(words[at] ?? "")))
  );
}

/** Whether removing `node` would leave a variable, function or import unused, which would point at the defect. */
export function leavesUnused(node: SyntaxNode, { root, language: { syntax, idioms } }: Code): boolean {
  const { start, end } = node.range();
  const isOutside = (mention: SyntaxNode): boolean => {
    const at = mention.range().start.index;
    return at < start.index || at >= end.index;
  };
  const scopes = [enclosingFunction(node, syntax), root].flatMap((scope) => scope ?? []);
  const names = new Set(findMentions(node, syntax).map((mention) => mention.text()));
  // A single remaining mention is the declaration.
  const isLeftUnused = (name: string): boolean =>
    scopes.some((scope) => findMentions(scope, syntax, name).filter(isOutside).length === 1);
  return [...names].some((name) => !idioms.builtIn.test(name) && isLeftUnused(name));
}

/** The nodes under `node` that mention this variable, or any variable. */
function findMentions(node: SyntaxNode, syntax: Syntax, name?: string): SyntaxNode[] {
  const kinds = [...syntax.kinds.identifier, ...syntax.kinds.otherMention];
  const found =
    name === undefined
      ? nodesOfKind(node, kinds)
      : node.findAll({ rule: { any: kinds.map((kind) => ({ kind })), regex: `^${name.replaceAll("$", "\\$")}$` } });
  return found.filter((one) => fieldOf(one.parent(), ...syntax.memberFields)?.id() !== one.id());
}

/** The words of a name, or of any text, in lower case. */
export function splitName(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [name]).map((word) => word.toLowerCase());
}
