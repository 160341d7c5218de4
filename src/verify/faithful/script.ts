import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/node.ts";
import { parameterNodes, unwrap } from "../../language/scripting.ts";

/** One assignment to a name. It gets `value` or the imported `module`, or the part of that which `members` lead to. */
export interface Binding {
  name: string;
  node: SyntaxNode;
  value?: SyntaxNode;
  module?: string;
  members: string[];
}

export interface Call {
  node: SyntaxNode;
  callee: SyntaxNode;
  args: SyntaxNode[];
  keywords: Map<string, SyntaxNode>;
}

/** A script probe's assignments and calls, in the same form for Python and JavaScript. */
export interface Script {
  isPython: boolean;
  bindings: Binding[];
  /** Members that are assigned or deleted. */
  writes: SyntaxNode[];
  calls: Call[];
  /** The bindings of a name in the innermost scope around `node` that has any. */
  lookUp(name: string, node: SyntaxNode): Binding[];
}

export const FUNCTION = /^(?:lambda|arrow_function|method_definition|(?:generator_)?function(?:_\w+)?)$/;
export const CLASS = /^class(?:_definition|_declaration)?$/;
export const MEMBER = /^(?:attribute|subscript|(?:member|subscript)_expression)$/;
const SEQUENCE = /^(?:(?:array|list|tuple)(?:_pattern)?|(?:pattern|expression)_list)$/;

/** `nodes` holds every node of the tree, in the order of the text. */
export function readScript(nodes: SyntaxNode[], isPython: boolean): Script {
  const scopes = new Map<string, Binding[]>();
  const scopesAround = (node: SyntaxNode): number[] =>
    node
      .ancestors()
      .filter((outer) => FUNCTION.test(kindOf(outer)) || CLASS.test(kindOf(outer)) || isBlock(outer))
      .map((outer) => outer.id())
      .concat(0);
  const found = (name: string, node: SyntaxNode) => scopesAround(node).find((id) => scopes.has(`${id} ${name}`));
  const script: Script = {
    isPython,
    bindings: [],
    writes: [],
    calls: nodes.flatMap((node) => readScriptCall(node) ?? []),
    lookUp: (name, node) => scopes.get(`${found(name, node)} ${name}`) ?? [],
  };
  const globals = new Set(
    nodes
      .filter((node) => /^(?:global|nonlocal)_statement$/.test(kindOf(node)))
      .flatMap(partsOf)
      .map((name) => name.text()),
  );
  const add = (binding: Binding, declares = true): void => {
    const { name, node } = binding;
    const scope = declares && !globals.has(name) ? scopesAround(node)[0] : (found(name, node) ?? 0);
    const key = `${scope} ${name}`;
    if (!scopes.get(key)?.push(binding)) scopes.set(key, [binding]);
    script.bindings.push(binding);
  };
  const bind = (
    given: SyntaxNode | undefined,
    value: SyntaxNode | undefined,
    declares: boolean,
    members: string[] = [],
  ): void => {
    if (!given) return;
    const node = unwrap(given);
    const kind = kindOf(node);
    if (MEMBER.test(kind)) script.writes.push(node);
    else if (/identifier(?:_pattern)?$/.test(kind)) add({ name: node.text(), node, value, members }, declares);
    else if (kind === "object_pattern") {
      for (const part of partsOf(node)) {
        const key = (fieldOf(part, "key", "left") ?? part).text().replace(/["']/g, "");
        bind(fieldOf(part, "value") ?? part, value, declares, part.is("rest_pattern") ? members : [...members, key]);
      }
    } else if (SEQUENCE.test(kind)) {
      const items = value && SEQUENCE.test(kindOf(value)) ? partsOf(value) : undefined;
      for (const [at, part] of partsOf(node).entries())
        bind(part, items ? items[at] : value, declares, items ? members : [...members, "*"]);
    } else bind(fieldOf(node, "left", "name") ?? partsOf(node)[0], value, declares, members);
  };
  for (const node of nodes) {
    const kind = kindOf(node);
    const [left, right] = [fieldOf(node, "left"), fieldOf(node, "right")];
    if (/^(?:augmented_)?assignment(?:_expression)?$/.test(kind)) bind(left, right, isPython);
    else if (/^(?:variable_declarator|named_expression)$/.test(kind))
      bind(fieldOf(node, "name"), fieldOf(node, "value"), true);
    else if (/^for_(?:in_)?(?:statement|clause)$/.test(kind)) bind(left, right, true, ["*"]);
    else if (kind === "as_pattern") bind(fieldOf(node, "alias"), partsOf(node)[0], true);
    else if (kind === "catch_clause") bind(fieldOf(node, "parameter"), undefined, true);
    else if (kind === "delete_statement") bind(partsOf(node)[0], undefined, false);
    else if (kind === "unary_expression" && fieldOf(node, "operator")?.text() === "delete")
      bind(fieldOf(node, "argument"), undefined, false);
    else if (/^import(?:_from)?_statement$/.test(kind)) for (const each of readImports(node, isPython)) add(each);
    else if (FUNCTION.test(kind) || CLASS.test(kind)) {
      const name = fieldOf(node, "name")?.text();
      if (name && kind !== "method_definition") add({ name, node, value: node, members: [] });
      for (const parameter of parameterNodes(node)) bind(parameter, undefined, true);
    }
  }
  // The arguments of a call to one of the script's own functions are bound to that function's parameters.
  for (const { callee, args } of script.calls) {
    const own = callee.is("identifier") ? script.lookUp(callee.text(), callee)[0]?.value : undefined;
    for (const [at, parameter] of (own ? parameterNodes(own) : []).entries())
      if (args[at]) bind(parameter, args[at], true);
  }
  return script;
}

export function readScriptCall(node: SyntaxNode): Call | undefined {
  if (!/^(?:call|call_expression|new_expression)$/.test(kindOf(node))) return undefined;
  const callee = fieldOf(node, "function", "constructor");
  const all = partsOf(fieldOf(node, "arguments"));
  const keywords = new Map<string, SyntaxNode>();
  for (const each of all)
    if (each.is("keyword_argument")) keywords.set(fieldOf(each, "name")?.text() ?? "", fieldOf(each, "value") ?? each);
  return callee && { node, callee: unwrap(callee), args: all.filter((each) => !each.is("keyword_argument")), keywords };
}

export function isParameter({ node }: Binding): boolean {
  return (
    node
      .ancestors()
      .slice(0, 3)
      .some((outer) => /parameters$/.test(kindOf(outer))) || fieldOf(node.parent(), "parameter")?.id() === node.id()
  );
}

function isBlock(node: SyntaxNode): boolean {
  return node.is("statement_block") || node.is("for_in_statement") || node.is("catch_clause");
}

function readImports(node: SyntaxNode, isPython: boolean): Binding[] {
  if (isPython) {
    const from = fieldOf(node, "module_name")?.text();
    return partsOf(node)
      .slice(from ? 1 : 0)
      .map((part) => {
        const path = (fieldOf(part, "name") ?? part).text();
        const alias = fieldOf(part, "alias")?.text();
        if (from) return { name: alias ?? path, node, module: from, members: path === "*" ? [] : [path] };
        const name = alias ?? path.split(".")[0] ?? path;
        return { name, node, module: alias ? path : name, members: [] };
      });
  }
  const module = fieldOf(node, "source")?.text().slice(1, -1);
  const parts = partsOf(partsOf(node).find((part) => part.is("import_clause")));
  return parts
    .flatMap((part) => (part.is("identifier") ? [part] : partsOf(part)))
    .map((part) => {
      const member = fieldOf(part, "name")?.text();
      return {
        name: fieldOf(part, "alias")?.text() ?? member ?? part.text(),
        node,
        module,
        members: member ? [member] : [],
      };
    });
}
