// The one table of what the nodes of Python, JavaScript and TypeScript mean to the reader of examples.
import { fieldOf, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "../../../language/node.ts";

const KINDS = {
  constant: ["true", "false", "none", "null", "undefined"],
  number: ["integer", "float", "number"],
  text: ["string", "template_string", "concatenated_string"],
  name: ["identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"],
  list: ["list", "array", "tuple", "set", "expression_list"],
  record: ["dictionary", "object"],
  member: ["attribute", "member_expression"],
  item: ["subscript", "subscript_expression"],
  call: ["call", "call_expression", "new_expression"],
  operation: ["binary_operator", "binary_expression", "boolean_operator"],
  sign: ["unary_operator", "unary_expression"],
  /** Its value is that of its first part. */
  wrapper: [
    "parenthesized_expression",
    "await",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
    "conditional_expression",
  ],
  spread: ["list_splat", "dictionary_splat", "spread_element"],
  function: [
    "function_definition",
    "function_declaration",
    "function_expression",
    "arrow_function",
    "method_definition",
    "lambda",
  ],
  class: ["class_definition", "class_declaration", "abstract_class_declaration", "enum_declaration"],
  assignment: ["assignment", "assignment_expression", "variable_declarator"],
  listPattern: ["pattern_list", "tuple_pattern", "list_pattern", "array_pattern"],
  result: ["return_statement", "yield"],
  loop: ["for_statement", "for_in_statement"],
  /** Only its first branch is read. */
  branch: ["if_statement", "try_statement", "with_statement"],
  /** It only holds other statements. */
  group: [
    "block",
    "statement_block",
    "expression_statement",
    "lexical_declaration",
    "variable_declaration",
    "export_statement",
    "decorated_definition",
  ],
  import: ["import_statement", "import_from_statement"],
} as const;

export type Form = keyof typeof KINDS;

const FORM_BY_KIND = new Map<string, Form>(
  Object.entries(KINDS).flatMap(([form, kinds]) => kinds.map((kind) => [kind, form as Form] as const)),
);

export function readForm(node: MaybeNode): Form | undefined {
  return FORM_BY_KIND.get(kindOf(node));
}

/** The statements of a block or a file, with the groups among them opened. */
export function listStatements(block: MaybeNode): SyntaxNode[] {
  return partsOf(block).flatMap((node) => (readForm(node) === "group" ? listStatements(node) : [node]));
}

/** The name that a function, a class or a plain assignment defines. */
export function readDefinedName(node: SyntaxNode): string | undefined {
  const form = readForm(node);
  if (form !== "function" && form !== "class" && form !== "assignment") return undefined;
  return fieldOf(node, "name", "left")?.text();
}

export function listDecorators(definition: SyntaxNode): SyntaxNode[] {
  const outer = definition.parent();
  return kindOf(outer) === "decorated_definition"
    ? partsOf(outer).flatMap((each) => (kindOf(each) === "decorator" ? partsOf(each) : []))
    : [];
}

/** `pattern` is the parameter's name, or how it is destructured. */
export function listParameters(
  definition: SyntaxNode,
): { pattern: SyntaxNode; type?: string; fallback?: SyntaxNode }[] {
  const single = fieldOf(definition, "parameter");
  return (single ? [single] : partsOf(fieldOf(definition, "parameters"))).map((node) => ({
    pattern:
      fieldOf(node, "pattern", "name", "left") ??
      (kindOf(node) === "typed_parameter" ? partsOf(node)[0] : node) ??
      node,
    type: fieldOf(node, "type")?.text().replace(/^:\s*/, ""),
    fallback: fieldOf(node, "value", "right"),
  }));
}

/** Each name that an import binds. With no `name`, it is the whole module. */
export function listImported(node: SyntaxNode): { local: string; from: string; name?: string }[] {
  const source = fieldOf(node, "module_name", "source");
  const from = source?.text().replace(/['"]/g, "");
  const read = (part: SyntaxNode): ReturnType<typeof listImported> => {
    const kind = kindOf(part);
    if (kind === "import_clause" || kind === "named_imports") return partsOf(part).flatMap(read);
    if (from && kind === "namespace_import") return [{ local: partsOf(part)[0]?.text() ?? "", from }];
    if (from && kind === "identifier") return [{ local: part.text(), from, name: "default" }];
    const [name, alias] = [(fieldOf(part, "name") ?? part).text(), fieldOf(part, "alias")?.text()];
    const [top = name] = name.split(".");
    return [from ? { local: alias ?? name, from, name } : { local: alias ?? top, from: alias ? name : top }];
  };
  return partsOf(node).flatMap((part) => (part.id() === source?.id() ? [] : read(part)));
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0", "\n": "" };

/** The text of a string. `fill` gives that of each placeholder in it. */
export function readText(node: SyntaxNode, fill: (expression: MaybeNode) => string): string {
  const isRaw = /^[bf]?r/i.test(node.text());
  const pieces = partsOf(node).map((part) => {
    const kind = kindOf(part);
    if (kind === "string") return readText(part, fill);
    if (kind === "interpolation" || kind === "template_substitution") return fill(partsOf(part)[0]);
    if (kind === "string_start" || kind === "string_end") return "";
    if (isRaw) return part.text();
    return part
      .text()
      .replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/gis, (_, byte, unit, char) =>
        char === undefined ? String.fromCharCode(Number.parseInt(byte ?? unit, 16)) : (ESCAPES[char] ?? char),
      );
  });
  return pieces.join("");
}
