import { fieldOf, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { parameterNodes, unwrap } from "./scripting.ts";

/** A function that serves requests, and that no other module can name. */
export interface InlineHandler {
  /** It does not depend on line numbers, so the same handler is found before and after a change. */
  name: string;
  node: SyntaxNode;
}

const FUNCTIONS = ["function_declaration", "function_expression", "arrow_function", "method_definition"];
const VERB = /^(?:get|post|put|patch|delete|head|options|all)$/;
const REQUEST = /^_?req(?:uest)?$/;
const RESPONSE = /^_?(?:res|response|reply)$/;
/** What may stand between a function and the call that registers it, as in `[wrap(handler)]` or `{ handler }`. */
const BETWEEN =
  /^(?:arguments|call_expression|array|object|pair|parenthesized_expression|(?:as|satisfies)_expression)$/;

/**
 * Finds the functions that are written where they are registered, named after their route (`GET /tags/:tag`), and those
 * inside a factory or a plugin, named after it (`createApp.show`).
 */
export function findInlineHandlers(root: SyntaxNode): InlineHandler[] {
  if (!/\b_?req(?:uest)?\b|\.(?:get|post|put|patch|delete|all|route)\b/.test(root.text())) return [];
  const functions = nodesOfKind(root, FUNCTIONS).map((node) => ({ node, route: nameRegistration(node) }));
  const builders = new Set(functions.flatMap(({ node, route }) => (route && findOuter(node)?.id()) || []));
  const serving = new Set<number>();
  const counts = new Map<string, number>();
  return functions.flatMap(({ node, route }) => {
    const outer = findOuter(node);
    const isInHandler = outer !== undefined && serving.has(outer.id());
    if (isInHandler || route || takesRequest(node)) serving.add(node.id());
    if (isInHandler) return [];
    const own = readName(node);
    const isLocal = outer && (takesRequest(node) || (own && builders.has(outer.id()) && !builders.has(node.id())));
    const name = route ?? (isLocal ? `${readName(outer) ?? "default"}.${own ?? "handler"}` : undefined);
    if (name === undefined) return [];
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return [{ name: count === 1 ? name : `${name} (${count})`, node }];
  });
}

function nameRegistration(node: SyntaxNode): string | undefined {
  const first = readParameterNames(node)[0];
  if (first !== undefined && /^err(?:or)?$/.test(first) && !takesRequest(node)) return undefined;
  let key = node.is("method_definition") ? readName(node) : undefined;
  for (let inner = node, outer = node.parent(); outer && BETWEEN.test(kindOf(outer)); outer = outer.parent()) {
    if (kindOf(outer) === "pair") key = fieldOf(outer, "key")?.text();
    const call = kindOf(outer) === "arguments" ? outer.parent() : undefined;
    const name = call && nameCall(call, takesRequest(node));
    const isLast = name !== undefined && partsOf(outer).at(-1)?.id() === inner.id();
    if (name) return key === "handler" || (isLast && !key) ? name : `${name} ${key ?? "middleware"}`;
    inner = outer;
  }
  return undefined;
}

function nameCall(call: SyntaxNode, hasRequest: boolean): string | undefined {
  const callee = fieldOf(call, "function");
  const method = fieldOf(callee, "property")?.text() ?? "";
  const [first] = partsOf(fieldOf(call, "arguments"));
  if (VERB.test(method)) {
    const path = readPath(first) ?? readChainedPath(fieldOf(callee, "object"));
    return path && `${method.toUpperCase()} ${path}`;
  }
  if (method === "route" && first?.is("object")) {
    const read = (key: string) =>
      fieldOf(
        partsOf(first).find((pair) => fieldOf(pair, "key")?.text() === key),
        "value",
      );
    const path = readPath(read("url") ?? read("path"));
    return path && `${/\w+/.exec(read("method")?.text() ?? "")?.[0] ?? "ALL"} ${path}`;
  }
  if (!hasRequest) return undefined;
  if (method === "use") return `USE ${readPath(first) ?? "/"}`;
  return method === "addHook" && first?.is("string") ? `${first.text().slice(1, -1)} hook` : undefined;
}

/** The path of `router.route("/notes").get(…).post(…)`. */
function readChainedPath(node: SyntaxNode | undefined): string | undefined {
  if (!node?.is("call_expression")) return undefined;
  const callee = fieldOf(node, "function");
  const isRoute = fieldOf(callee, "property")?.text() === "route";
  return isRoute ? readPath(partsOf(fieldOf(node, "arguments"))[0]) : readChainedPath(fieldOf(callee, "object"));
}

/** A reference splits at `::`, so a name cannot hold it. */
function readPath(given: SyntaxNode | undefined): string | undefined {
  const node = given && unwrap(given);
  if (kindOf(node) === "array") return readPath(partsOf(node)[0]);
  const path = /string$/.test(kindOf(node)) ? (node?.text().slice(1, -1) ?? "") : "";
  return /^(?:[/*]|\$\{)\S*$/.test(path) ? path.replace(/:+/g, ":") : undefined;
}

function takesRequest(node: SyntaxNode): boolean {
  const names = readParameterNames(node);
  const [first = "", second] = /^_?err(?:or)?$/.test(names[0] ?? "") && names.length > 2 ? names.slice(1) : names;
  const isAlone = second === undefined && fieldOf(node.parent()?.parent(), "function")?.text().endsWith(".addHook");
  return REQUEST.test(first) && (isAlone === true || RESPONSE.test(second ?? ""));
}

function readParameterNames(node: SyntaxNode): string[] {
  return parameterNodes(node).map((each) => (fieldOf(each, "pattern", "left") ?? each).text());
}

function findOuter(node: SyntaxNode): SyntaxNode | undefined {
  return node.ancestors().find((each) => FUNCTIONS.includes(kindOf(each)));
}

/** Its own name, or that of the variable or key that it is assigned to. */
function readName(node: SyntaxNode): string | undefined {
  const holder = fieldOf(node.parent(), "name", "key", "left");
  const written = fieldOf(node, "name") ?? (FUNCTIONS.includes(kindOf(node.parent())) ? undefined : holder);
  const name = written?.text().split(".").at(-1);
  return name !== "exports" && /^[\w$]+$/.test(name ?? "") ? name : undefined;
}
