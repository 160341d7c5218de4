import { fieldOf, kindOf, partsOf, type SyntaxNode } from "../../language/syntax.ts";
import { hasToken, unwrapped } from "../tree.ts";
import type { Parameter } from "../types.ts";
import { type Definition, spanOf } from "./definition.ts";

const FUNCTION = /^(?:(?:generator_)?function(?:_declaration|_expression)?|arrow_function|method_definition)$/;
const CLASS = /^(?:abstract_)?class(?:_declaration)?$/;
const TYPES_ONLY = /^(?:ambient|interface|type_alias)_declaration$|_signature$|^import_statement$/;

/** Where a value stands: the name that it gets there, and the text that belongs to it. */
interface Place {
  name: string;
  lines: [number, number];
  form: Definition["form"];
}

/**
 * Functions and methods that no other function holds, and the methods of a factory's object. A module's own value
 * is named `default` unless it has a name, and the members of `module.exports` go by their keys.
 */
export function javascriptDefinitions(root: SyntaxNode): Definition[] {
  const all = partsOf(root).flatMap((node) => inStatement(node, ""));
  const constructors = new Map(all.map(({ name, parameters }) => [name.replace(/\.constructor$/, ""), parameters]));
  return all.map((each) => {
    if (each.form !== "method") return each;
    return { ...each, constructorParameters: constructors.get(each.name.replace(/\.[^.]*$/, "")) ?? [] };
  });
}

function inStatement(node: SyntaxNode, prefix: string, lines = spanOf(node)): Definition[] {
  const kind = kindOf(node);
  const place = (name: string): Place => ({ name, lines, form: "function" });
  if (TYPES_ONLY.test(kind)) return [];
  if (kind === "export_statement") {
    const declaration = fieldOf(node, "declaration");
    if (declaration) return inStatement(declaration, prefix, lines);
    const value = fieldOf(node, "value") ?? (hasToken(node, "=") ? partsOf(node)[0] : undefined);
    return value ? inValue(value, place("")) : [];
  }
  if (kind === "lexical_declaration" || kind === "variable_declaration") {
    const declarators = partsOf(node);
    return declarators.flatMap((each) => {
      const [name, value] = [fieldOf(each, "name"), fieldOf(each, "value")];
      if (!value) return [];
      if (!name?.is("identifier")) return inStatement(value, prefix);
      return inValue(value, { ...place(prefix + name.text()), lines: declarators.length > 1 ? spanOf(each) : lines });
    });
  }
  if (kind === "assignment_expression") return inAssignment(node);
  if (kind === "internal_module" || kind === "module")
    return partsOf(fieldOf(node, "body")).flatMap((each) =>
      inStatement(each, `${prefix}${fieldOf(node, "name")?.text()}.`),
    );
  if (kind.endsWith("_declaration") && (FUNCTION.test(kind) || CLASS.test(kind)))
    return inValue(node, place(prefix + fieldOf(node, "name")?.text()));
  if (FUNCTION.test(kind)) {
    const name = fieldOf(node, "name")?.text() ?? `callback@${lines[0]}`;
    return inValue(node, { name, lines, form: "nested" });
  }
  if (kind === "call_expression") return inCall(node, prefix);
  return partsOf(node).flatMap((each) => inStatement(each, prefix));
}

/** A wrapper that runs at once, as in UMD, is only a scope. */
function inCall(node: SyntaxNode, prefix: string): Definition[] {
  const callee = fieldOf(node, "function");
  const args = partsOf(fieldOf(node, "arguments"));
  const [holder, ...sources] = args;
  if (holder && callee?.text() === "Object.assign" && /^(?:module\.)?exports$|\.prototype$/.test(holder.text()))
    return sources.flatMap((source) => inValue(source, placeOf(holder, spanOf(node))));
  const wrapper =
    callee &&
    unwrapped(
      /^(?:call|apply)$/.test(keyOf(fieldOf(callee, "property"))) ? (fieldOf(callee, "object") ?? callee) : callee,
    );
  if (!wrapper || !FUNCTION.test(kindOf(wrapper))) return partsOf(node).flatMap((each) => inStatement(each, prefix));
  const scopes = [wrapper, ...args.map(unwrapped).filter((arg) => FUNCTION.test(kindOf(arg)))];
  return scopes.flatMap((scope) => partsOf(fieldOf(scope, "body"))).flatMap((each) => inStatement(each, prefix));
}

function inAssignment(node: SyntaxNode): Definition[] {
  const [left, right] = [fieldOf(node, "left"), fieldOf(node, "right")];
  return left && right ? inValue(right, placeOf(left, spanOf(node))) : [];
}

function placeOf(left: SyntaxNode, lines: Place["lines"]): Place {
  const written = left.text().replace(/\[["'`]([^"'`[]*)["'`]\]/g, ".$1");
  const path = written.replace(/^(?:module\.)?exports(?:\.|$)/, "");
  const name = path.replace(/\.prototype\b/, "");
  return { name, lines, form: name === path ? "function" : "method" };
}

function inValue(value: SyntaxNode, place: Place): Definition[] {
  const node = unwrapped(value);
  const kind = kindOf(node);
  const name = place.name || (fieldOf(node, "name")?.text() ?? "default");
  if (FUNCTION.test(kind)) {
    const own = { ...place, name, isAsync: hasToken(node, "async"), parameters: parametersOf(node) };
    return [own, ...(own.form === "function" && !own.isAsync ? madeBy(node, name) : [])];
  }
  if (CLASS.test(kind)) return partsOf(fieldOf(node, "body")).flatMap((member) => inMember(member, name));
  if (kind === "assignment_expression") {
    const right = fieldOf(node, "right");
    return right ? inValue(right, place) : [];
  }
  if (kind === "object") {
    return partsOf(node).flatMap((member) => {
      const key = keyOf(fieldOf(member, "key") ?? fieldOf(member, "name"));
      const inner = { name: place.name ? `${place.name}.${key}` : key, lines: spanOf(member), form: place.form };
      return key ? inValue(fieldOf(member, "value") ?? member, inner) : [];
    });
  }
  if (kind === "call_expression") {
    const [first] = partsOf(fieldOf(node, "arguments"));
    const callee = fieldOf(node, "function");
    if (first && /^Object\.(?:freeze|seal)$/.test(callee?.text() ?? "")) return inValue(first, place);
    // `wrap(async () => …)` stands for the function that it wraps. `list.map(…)` is data.
    const last = partsOf(fieldOf(node, "arguments")).findLast((arg) => FUNCTION.test(kindOf(unwrapped(arg))));
    const isData = /^(?:map|flatMap|filter|reduce|sort|find|some|every|then|from|replace|createServer|listen)$/;
    const isScope = callee && FUNCTION.test(kindOf(unwrapped(callee)));
    if (last && !isScope && !isData.test(keyOf(fieldOf(callee, "property")))) return inValue(last, place);
  }
  return inStatement(node, "");
}

/** A factory is a class by other means: no call of it runs the methods of the object that it returns. */
function madeBy(factory: SyntaxNode, owner: string): Definition[] {
  const body = fieldOf(factory, "body");
  const statements = body?.is("statement_block") ? partsOf(body) : [];
  const returned = body?.is("statement_block")
    ? partsOf(statements.find((each) => each.is("return_statement")))[0]
    : body;
  if (!returned || !unwrapped(returned).is("object")) return [];
  const members = partsOf(unwrapped(returned));
  const shared = members.filter((member) => member.is("shorthand_property_identifier")).map((member) => member.text());
  const declared = statements
    .filter((each) => /^(?:function|lexical)_declaration$/.test(kindOf(each)))
    .flatMap((each) => inStatement(each, ""))
    .filter(({ name }) => shared.includes(name));
  const written = members.flatMap((member) => {
    const [name, value] = [
      keyOf(fieldOf(member, "key") ?? fieldOf(member, "name")),
      fieldOf(member, "value") ?? member,
    ];
    const isMethod = name && FUNCTION.test(kindOf(unwrapped(value)));
    return isMethod ? inValue(value, { name, lines: spanOf(member), form: "method" }) : [];
  });
  return [...declared, ...written].map((each) => ({ ...each, name: `${owner}.${each.name}`, form: "method" }));
}

function inMember(member: SyntaxNode, owner: string): Definition[] {
  const key = keyOf(fieldOf(member, "name") ?? fieldOf(member, "property"));
  const value = member.is("method_definition") ? member : fieldOf(member, "value");
  if (!value || !key) return [];
  let first = member;
  for (let before = member.prev(); before?.is("decorator"); before = before.prev()) first = before;
  let form: Definition["form"] = hasToken(member, "static") ? "static" : "method";
  if (key === "constructor") form = "constructor";
  if (key.startsWith("#")) form = "nested";
  return inValue(value, { name: `${owner}.${key}`, lines: spanOf(member, first), form });
}

function keyOf(node: SyntaxNode | undefined): string {
  return node?.is("string") ? node.text().slice(1, -1) : (node?.text() ?? "");
}

function parametersOf(node: SyntaxNode): Parameter[] {
  const only = fieldOf(node, "parameter");
  return (only ? [only] : partsOf(fieldOf(node, "parameters"))).flatMap((each): Parameter[] => {
    const written = (fieldOf(each, "pattern") ?? fieldOf(each, "left") ?? each).text();
    if (written === "this") return [];
    const type = fieldOf(each, "type")?.text().replace(/^:\s*/, "");
    const given = (fieldOf(each, "value") ?? fieldOf(each, "right"))?.text();
    const kind = written.startsWith("...") ? "rest" : "positional";
    const fallback = given ?? (each.is("optional_parameter") ? "undefined" : undefined);
    return [{ name: written.replace(/^\.\.\./, ""), type, default: fallback, kind }];
  });
}
