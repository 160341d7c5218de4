import type { Definition, Parameter } from "./definition.ts";
import { findInlineHandlers } from "./javascript-handlers.ts";
import { fieldOf, hasToken, kindOf, lineSpan, partsOf, type SyntaxNode } from "./node.ts";
import { parameterNodes, unwrap } from "./scripting.ts";

const FUNCTION = /^(?:(?:generator_)?function(?:_declaration|_expression)?|arrow_function|method_definition)$/;
const CLASS = /^(?:abstract_)?class(?:_declaration)?$/;
const TYPES_ONLY = /^(?:ambient|interface|type_alias)_declaration$|_signature$|^import_statement$/;

/** The name, lines and form that a function gets from the place where it is written, such as `exports.a = …`. */
interface Place {
  name: string;
  lines: [number, number];
  form: Definition["form"];
}

/**
 * Finds the functions and methods that are not inside another function, and the methods of an object that a factory
 * returns, and inline handlers of requests.
 * An unnamed default export is called `default`, and the members of `module.exports` are named by their keys.
 */
export function findJavaScriptDefinitions(root: SyntaxNode): Definition[] {
  const all = withInlineHandlers(
    root,
    partsOf(root).flatMap((node) => findInStatement(node, "")),
  );
  const constructors = new Map(all.map(({ name, parameters }) => [name.replace(/\.constructor$/, ""), parameters]));
  return all.map((each) => {
    if (each.form !== "method") return each;
    return { ...each, constructorParameters: constructors.get(each.name.replace(/\.[^.]*$/, "")) ?? [] };
  });
}

/** A handler that already has a name keeps it, unless that name is only its line or the key `handler`. */
function withInlineHandlers(root: SyntaxNode, found: Definition[]): Definition[] {
  const handlers = findInlineHandlers(root).flatMap(({ name, node }) =>
    findInValue(node, { name, lines: lineSpan(node), form: "nested" }),
  );
  const identify = ({ lines, parameters }: Definition): string => `${lines[1]} ${parameters.map(({ name }) => name)}`;
  const inline = new Set(handlers.map(identify));
  const kept = found.filter(
    (each) => !/^callback@|^handler$/.test(each.name) || each.form !== "nested" || !inline.has(identify(each)),
  );
  const named = new Set(kept.map(identify));
  return [...kept, ...handlers.filter((each) => !named.has(identify(each)))];
}

function findInStatement(node: SyntaxNode, prefix: string, lines = lineSpan(node)): Definition[] {
  const kind = kindOf(node);
  const place = (name: string): Place => ({ name, lines, form: "function" });
  if (TYPES_ONLY.test(kind)) return [];
  if (kind === "export_statement") {
    const declaration = fieldOf(node, "declaration");
    if (declaration) return findInStatement(declaration, prefix, lines);
    const value = fieldOf(node, "value") ?? (hasToken(node, "=") ? partsOf(node)[0] : undefined);
    return value ? findInValue(value, place("")) : [];
  }
  if (kind === "lexical_declaration" || kind === "variable_declaration") {
    const declarators = partsOf(node);
    return declarators.flatMap((each) => {
      const [name, value] = [fieldOf(each, "name"), fieldOf(each, "value")];
      if (!value) return [];
      if (!name?.is("identifier")) return findInStatement(value, prefix);
      return findInValue(value, {
        ...place(prefix + name.text()),
        lines: declarators.length > 1 ? lineSpan(each) : lines,
      });
    });
  }
  if (kind === "assignment_expression") return findInAssignment(node);
  if (kind === "internal_module" || kind === "module")
    return partsOf(fieldOf(node, "body")).flatMap((each) =>
      findInStatement(each, `${prefix}${fieldOf(node, "name")?.text()}.`),
    );
  if (kind.endsWith("_declaration") && (FUNCTION.test(kind) || CLASS.test(kind)))
    return findInValue(node, place(prefix + fieldOf(node, "name")?.text()));
  if (FUNCTION.test(kind)) {
    const name = fieldOf(node, "name")?.text() ?? `callback@${lines[0]}`;
    return findInValue(node, { name, lines, form: "nested" });
  }
  if (kind === "call_expression") return findInCall(node, prefix);
  return partsOf(node).flatMap((each) => findInStatement(each, prefix));
}

/** A function that is called at once, as in UMD, is no definition itself: its statements count as top-level. */
function findInCall(node: SyntaxNode, prefix: string): Definition[] {
  const callee = fieldOf(node, "function");
  const args = partsOf(fieldOf(node, "arguments"));
  const [holder, ...sources] = args;
  if (holder && callee?.text() === "Object.assign" && /^(?:module\.)?exports$|\.prototype$/.test(holder.text()))
    return sources.flatMap((source) => findInValue(source, placeOfAssignment(holder, lineSpan(node))));
  const wrapper =
    callee &&
    unwrap(
      /^(?:call|apply)$/.test(keyText(fieldOf(callee, "property"))) ? (fieldOf(callee, "object") ?? callee) : callee,
    );
  if (!wrapper || !FUNCTION.test(kindOf(wrapper)))
    return partsOf(node).flatMap((each) => findInStatement(each, prefix));
  const scopes = [wrapper, ...args.map(unwrap).filter((arg) => FUNCTION.test(kindOf(arg)))];
  return scopes.flatMap((scope) => partsOf(fieldOf(scope, "body"))).flatMap((each) => findInStatement(each, prefix));
}

function findInAssignment(node: SyntaxNode): Definition[] {
  const [left, right] = [fieldOf(node, "left"), fieldOf(node, "right")];
  return left && right ? findInValue(right, placeOfAssignment(left, lineSpan(node))) : [];
}

function placeOfAssignment(left: SyntaxNode, lines: Place["lines"]): Place {
  const written = left.text().replace(/\[["'`]([^"'`[]*)["'`]\]/g, ".$1");
  const path = written.replace(/^(?:module\.)?exports(?:\.|$)/, "");
  const name = path.replace(/\.prototype\b/, "");
  return { name, lines, form: name === path ? "function" : "method" };
}

function findInValue(value: SyntaxNode, place: Place): Definition[] {
  const node = unwrap(value);
  const kind = kindOf(node);
  const name = place.name || (fieldOf(node, "name")?.text() ?? "default");
  if (FUNCTION.test(kind)) {
    const own = { ...place, name, isAsync: hasToken(node, "async"), parameters: readParameters(node) };
    return [own, ...(own.form === "function" && !own.isAsync ? findFactoryMethods(node, name) : [])];
  }
  if (CLASS.test(kind)) return partsOf(fieldOf(node, "body")).flatMap((member) => findInMember(member, name));
  if (kind === "assignment_expression") {
    const right = fieldOf(node, "right");
    return right ? findInValue(right, place) : [];
  }
  if (kind === "object") {
    return partsOf(node).flatMap((member) => {
      const key = keyText(fieldOf(member, "key", "name"));
      const inner = { name: place.name ? `${place.name}.${key}` : key, lines: lineSpan(member), form: place.form };
      return key ? findInValue(fieldOf(member, "value") ?? member, inner) : [];
    });
  }
  if (kind === "call_expression") {
    const [first] = partsOf(fieldOf(node, "arguments"));
    const callee = fieldOf(node, "function");
    if (first && /^Object\.(?:freeze|seal)$/.test(callee?.text() ?? "")) return findInValue(first, place);
    // The result of `wrap(async () => …)` counts as the wrapped function, while that of `list.map(…)` is only data.
    const last = partsOf(fieldOf(node, "arguments")).findLast((arg) => FUNCTION.test(kindOf(unwrap(arg))));
    const isData = /^(?:map|flatMap|filter|reduce|sort|find|some|every|then|from|replace|createServer|listen)$/;
    const isScope = callee && FUNCTION.test(kindOf(unwrap(callee)));
    if (last && !isScope && !isData.test(keyText(fieldOf(callee, "property")))) return findInValue(last, place);
  }
  return findInStatement(node, "");
}

/** Calling a factory does not run the methods of the object that it returns, so they are listed as those of a class. */
function findFactoryMethods(factory: SyntaxNode, owner: string): Definition[] {
  const body = fieldOf(factory, "body");
  const statements = body?.is("statement_block") ? partsOf(body) : [];
  const returned = body?.is("statement_block")
    ? partsOf(statements.find((each) => each.is("return_statement")))[0]
    : body;
  if (!returned || !unwrap(returned).is("object")) return [];
  const members = partsOf(unwrap(returned));
  const shared = members.filter((member) => member.is("shorthand_property_identifier")).map((member) => member.text());
  const declared = statements
    .filter((each) => /^(?:function|lexical)_declaration$/.test(kindOf(each)))
    .flatMap((each) => findInStatement(each, ""))
    .filter(({ name }) => shared.includes(name));
  const written = members.flatMap((member) => {
    const [name, value] = [keyText(fieldOf(member, "key", "name")), fieldOf(member, "value") ?? member];
    const isMethod = name && FUNCTION.test(kindOf(unwrap(value)));
    return isMethod ? findInValue(value, { name, lines: lineSpan(member), form: "method" }) : [];
  });
  return [...declared, ...written].map((each) => ({ ...each, name: `${owner}.${each.name}`, form: "method" }));
}

function findInMember(member: SyntaxNode, owner: string): Definition[] {
  const key = keyText(fieldOf(member, "name", "property"));
  const value = member.is("method_definition") ? member : fieldOf(member, "value");
  if (!value || !key) return [];
  let first = member;
  for (let before = member.prev(); before?.is("decorator"); before = before.prev()) first = before;
  let form: Definition["form"] = hasToken(member, "static") ? "static" : "method";
  if (key === "constructor") form = "constructor";
  if (key.startsWith("#")) form = "nested";
  return findInValue(value, { name: `${owner}.${key}`, lines: lineSpan(member, first), form });
}

function keyText(node: SyntaxNode | undefined): string {
  return node?.is("string") ? node.text().slice(1, -1) : (node?.text() ?? "");
}

function readParameters(node: SyntaxNode): Parameter[] {
  return parameterNodes(node).flatMap((each): Parameter[] => {
    const written = (fieldOf(each, "pattern", "left") ?? each).text();
    if (written === "this") return [];
    const type = fieldOf(each, "type")?.text().replace(/^:\s*/, "");
    const given = fieldOf(each, "value", "right")?.text();
    const kind = written.startsWith("...") ? "rest" : "positional";
    const fallback = given ?? (each.is("optional_parameter") ? "undefined" : undefined);
    return [{ name: written.replace(/^\.\.\./, ""), type, default: fallback, kind }];
  });
}
