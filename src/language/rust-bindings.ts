// What can be known of a Rust variable or expression from its own file, with no compiler.
import { fieldOf, hasKind, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";

export const NUMBER_TYPE = /^(?:[iu](?:8|16|32|64|128|size)|f32|f64|\{number\})$/;
const NAME_KINDS = ["identifier", "shorthand_field_identifier"];
const COUNTS = /^(?:len|count|capacity|len_utf8)$/;
const KEEPS_TYPE = /^(?:min|max|pow|abs|(?:saturating|wrapping)_(?:add|sub|mul))$/;

/** The name in the pattern that declares the variable which `name` means at `at`. Nothing if it is not a local one. */
export function findBinding(at: SyntaxNode, name = at.text()): SyntaxNode | undefined {
  if (!/^[a-z_]/.test(name)) return undefined;
  let inner = at;
  for (const outer of at.ancestors()) {
    for (const pattern of patternsVisibleTo(inner, outer).reverse()) {
      const bound =
        pattern.text().includes(name) && nodesOfKind(pattern, NAME_KINDS).find((one) => one.text() === name);
      if (bound) return bound;
    }
    if (outer.is("function_item")) return undefined;
    inner = outer;
  }
  return undefined;
}

/** The patterns of `outer` whose variables its child `inner` can use, in the order of the text. */
function patternsVisibleTo(inner: SyntaxNode, outer: SyntaxNode): SyntaxNode[] {
  const isField = (name: string): boolean => fieldOf(outer, name)?.id() === inner.id();
  const patternsOf = (nodes: MaybeNode[]): SyntaxNode[] => nodes.flatMap((one) => fieldOf(one, "pattern") ?? []);
  const letsIn = (test: MaybeNode): SyntaxNode[] => patternsOf(hasKind(test, ["let_chain"]) ? partsOf(test) : [test]);
  const earlier = (kind: string): SyntaxNode[] =>
    partsOf(outer).filter((one) => kindOf(one) === kind && one.range().end.index <= inner.range().start.index);
  switch (kindOf(outer)) {
    case "block":
      return patternsOf(earlier("let_declaration"));
    case "let_chain":
      return patternsOf(earlier("let_condition"));
    case "function_item":
    case "closure_expression":
      return isField("body") ? partsOf(fieldOf(outer, "parameters")).map((one) => fieldOf(one, "pattern") ?? one) : [];
    case "for_expression":
      return isField("body") ? patternsOf([outer]) : [];
    case "if_expression":
    case "while_expression":
      return isField("consequence") || isField("body") ? letsIn(fieldOf(outer, "condition")) : [];
    case "match_pattern":
      return isField("condition") ? partsOf(outer).slice(0, 1) : [];
    case "match_arm":
      return isField("value") ? partsOf(fieldOf(outer, "pattern")).slice(0, 1) : [];
    default:
      return [];
  }
}

/** An expression's type as written, or nothing if the file does not show it. A bare `1` is `{number}`. */
export function inferType(node: MaybeNode): string | undefined {
  if (!node) return undefined;
  switch (kindOf(node)) {
    case "integer_literal":
    case "float_literal":
      return /[iu](?:\d+|size)$/.exec(node.text())?.[0] ?? "{number}";
    case "char_literal":
      return node.text().startsWith("b") ? "u8" : "char";
    case "boolean_literal":
      return "bool";
    case "type_cast_expression":
      return fieldOf(node, "type")?.text();
    case "parenthesized_expression":
      return inferType(partsOf(node)[0]);
    case "identifier": {
      const binding = findBinding(node);
      return binding ? inferBindingType(binding) : findDeclaredType(node, ["const_item"], "type");
    }
    case "field_expression":
      return findDeclaredType(fieldOf(node, "field"), ["field_declaration"], "type");
    case "binary_expression":
      return inferResultType(node);
    case "call_expression":
      return inferCallType(fieldOf(node, "function"));
    default:
      return undefined;
  }
}

export function inferBindingType(binding: SyntaxNode): string | undefined {
  const owner = binding.parent();
  if (hasKind(owner, ["parameter", "let_declaration"])) {
    return fieldOf(owner, "type")?.text() ?? inferType(fieldOf(owner, "value"));
  }
  const loop = hasKind(owner, ["tuple_pattern"]) ? owner?.parent() : owner;
  const source = hasKind(loop, ["for_expression"]) ? fieldOf(loop, "value") : undefined;
  if (loop === owner) return hasKind(source, ["range_expression"]) ? pickNumberType(partsOf(source)) : undefined;
  const isCounter =
    partsOf(owner)[0]?.id() === binding.id() && /\.(?:enumerate|char_indices)\(\)$/.test(source?.text() ?? "");
  return isCounter ? "usize" : undefined;
}

export function isNumber(node: MaybeNode): boolean {
  return NUMBER_TYPE.test(inferType(node) ?? "");
}

/** The type of every declaration in the file that has this name, if they agree. */
function findDeclaredType(name: MaybeNode, kinds: string[], field: string): string | undefined {
  const root = name?.ancestors().at(-1);
  const declared = root ? nodesOfKind(root, kinds).filter((one) => fieldOf(one, "name")?.text() === name?.text()) : [];
  const [type, other] = new Set(declared.map((one) => fieldOf(one, field)?.text() ?? ""));
  return other === undefined && type ? type : undefined;
}

function inferResultType(binary: SyntaxNode): string | undefined {
  const operator = fieldOf(binary, "operator")?.text() ?? "";
  if (/^(?:[<>]=?|[!=]=|&&|\|\|)$/.test(operator)) return "bool";
  // A number may scale a duration or a vector, but is added only to another number.
  const sides = /^[-+%&|^]$/.test(operator) || partsOf(binary).every(isNumber) ? partsOf(binary) : [];
  return pickNumberType(/^(?:<<|>>)$/.test(operator) ? partsOf(binary).slice(0, 1) : sides);
}

function pickNumberType(nodes: SyntaxNode[]): string | undefined {
  const types = nodes.map((one) => inferType(one) ?? "").filter((type) => NUMBER_TYPE.test(type));
  return types.find((type) => type !== "{number}") ?? types[0];
}

function inferCallType(callee: MaybeNode): string | undefined {
  const method = fieldOf(callee, "field")?.text() ?? "";
  const receiver = fieldOf(callee, "value");
  if (COUNTS.test(method))
    return findDeclaredType(fieldOf(callee, "field"), ["function_item"], "return_type") ?? "usize";
  if (KEEPS_TYPE.test(method)) return isNumber(receiver) ? inferType(receiver) : undefined;
  const own = receiver?.text() === "self" ? fieldOf(callee, "field") : callee;
  const type = findDeclaredType(own, ["function_item"], "return_type");
  return NUMBER_TYPE.test(type ?? "") ? type : undefined;
}
