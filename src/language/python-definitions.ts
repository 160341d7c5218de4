import type { Definition, Parameter } from "./definition.ts";
import { fieldOf, hasToken, kindOf, lineSpan, partsOf, type SyntaxNode } from "./node.ts";
import { unwrap } from "./scripting.ts";

const BLOCKS = /^(?:block|(?:if|try|with|for|while|match)_statement|\w+_clause)$/;

/** A decorator that hands a function to a framework, such as `app.route("/")` or `cli.command()`. */
const REGISTERS =
  /^[\w.]+\.(?:route|api_route|get|post|put|patch|delete|command|errorhandler|(?:before|after)_request)\b/;

/** Finds the functions and methods that are not inside another function, and the handlers that a factory registers. */
export function findPythonDefinitions(root: SyntaxNode): Definition[] {
  const constructors = new Map<string, Parameter[]>();
  const findInScope = (scope: SyntaxNode | undefined, prefix: string): Definition[] =>
    partsOf(scope).flatMap((outer) => {
      const node = fieldOf(outer, "definition") ?? outer;
      const name = prefix + fieldOf(node, "name")?.text();
      if (BLOCKS.test(kindOf(node))) return findInScope(node, prefix);
      if (node.is("function_definition")) return [...readDefinition(node, outer, name), ...findHandlers(node, name)];
      if (node.is("expression_statement")) return readNamedLambda(node, prefix);
      if (!node.is("class_definition")) return [];
      const members = findInScope(fieldOf(node, "body"), `${name}.`);
      const bases = partsOf(fieldOf(node, "superclasses")).map((base) => base.text());
      const inherited = bases.map((base) => constructors.get(base)).find(Boolean) ?? [];
      const isRecord = readDecorators(outer).some((text) => /dataclass|define|frozen|attr\.s/.test(text));
      const hasFields = isRecord || bases.some((base) => /(?:BaseModel|NamedTuple)$/.test(base));
      const own = members.findLast((member) => member.name === `${name}.__init__`)?.parameters;
      const constructorParameters = own ?? [...inherited, ...(hasFields ? readRecordFields(node) : [])];
      constructors.set(name, constructorParameters);
      return members.map((member) => (member.form === "method" ? { constructorParameters, ...member } : member));
    });
  return findInScope(root, "");
}

function findHandlers(factory: SyntaxNode, prefix: string): Definition[] {
  const findIn = (scope: SyntaxNode | undefined): Definition[] =>
    partsOf(scope).flatMap((outer) => {
      if (BLOCKS.test(kindOf(outer))) return findIn(outer);
      const node = fieldOf(outer, "definition");
      if (!node?.is("function_definition") || !readDecorators(outer).some((text) => REGISTERS.test(text))) return [];
      const name = `${prefix}.${fieldOf(node, "name")?.text()}`;
      const parameters = readParameters(fieldOf(node, "parameters"));
      return [{ name, lines: lineSpan(outer), form: "nested", isAsync: hasToken(node, "async"), parameters }];
    });
  return findIn(fieldOf(factory, "body"));
}

function readDefinition(node: SyntaxNode, outer: SyntaxNode, name: string): Definition[] {
  const decorators = readDecorators(outer);
  const has = (word: string): boolean => decorators.some((text) => text.split(".").at(-1) === word);
  if (has("overload")) return [];
  const isMember = name.includes(".");
  const all = readParameters(fieldOf(node, "parameters"));
  const takesSelf = isMember && !has("staticmethod") && all[0]?.kind === "positional";
  let form: Definition["form"] = isMember ? "method" : "function";
  if (isMember && (has("staticmethod") || has("classmethod"))) form = "static";
  if (/\.__(?:init|new)__$/.test(name)) form = "constructor";
  const parameters = takesSelf ? all.slice(1) : all;
  return [{ name, lines: lineSpan(outer), form, isAsync: hasToken(node, "async"), parameters }];
}

function readNamedLambda(statement: SyntaxNode, prefix: string): Definition[] {
  const [assignment] = partsOf(statement);
  const [left, right] = [fieldOf(assignment, "left"), fieldOf(assignment, "right")];
  if (!left?.is("identifier") || !right || !unwrap(right).is("lambda")) return [];
  return readDefinition(unwrap(right), statement, prefix + left.text());
}

function readDecorators(outer: SyntaxNode): string[] {
  return partsOf(outer).flatMap((part) => (part.is("decorator") ? [partsOf(part)[0]?.text() ?? ""] : []));
}

function readParameters(list: SyntaxNode | undefined): Parameter[] {
  let kind: Parameter["kind"] = "positional";
  return partsOf(list).flatMap((node): Parameter[] => {
    const written = (fieldOf(node, "name") ?? (node.is("typed_parameter") ? partsOf(node)[0] : node))?.text() ?? "";
    const name = written.replace(/^\*+\s*/, "");
    const own = written.startsWith("**") ? "keywords" : written.startsWith("*") ? "rest" : kind;
    if (own === "rest") kind = "keyword";
    if (name === "" || name === "/") return [];
    return [{ name, type: fieldOf(node, "type")?.text(), default: fieldOf(node, "value")?.text(), kind: own }];
  });
}

function readRecordFields(type: SyntaxNode): Parameter[] {
  return partsOf(fieldOf(type, "body")).flatMap((statement): Parameter[] => {
    const [node] = partsOf(statement);
    const [name, annotation] = [fieldOf(node, "left")?.text(), fieldOf(node, "type")?.text()];
    if (!name || !annotation || annotation.includes("ClassVar")) return [];
    return [{ name, type: annotation, default: fieldOf(node, "right")?.text(), kind: "positional" }];
  });
}
