import { fieldOf, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "../../../language/node.ts";

/** The syntax of each named value, by its last name. */
export type NamedValues = Map<string, SyntaxNode>;
export type Literal = string | number | boolean;

const MAX_MEMBERS = 6;
const MAX_DEPTH = 5;

/** The value of a string, a number or a boolean as either language writes it. Escapes and placeholders are not read. */
export function parseLiteral(text: string): Literal | undefined {
  if (/^-?\d[\d_]{0,14}(?:\.\d+)?$/.test(text)) return Number(text.replaceAll("_", ""));
  if (/^(?:true|false)$/i.test(text)) return /^t/i.test(text);
  return /^[rb]?(?:'([^'\\]*)'|"([^"\\]*)"|`([^`\\$]*)`)$/.exec(text)?.slice(1).join("");
}

/** What a name stands for, or else the node itself. */
export function resolveName(node: MaybeNode, values: NamedValues): SyntaxNode | undefined {
  if (!node) return undefined;
  if (!/^(?:identifier|attribute|member_expression)$/.test(kindOf(node))) return node;
  return values.get(node.text().split(".").at(-1) ?? "") ?? node;
}

/** The literals that an expression stands for: itself, the items of a collection, or the keys of a mapping. */
export function listLiterals(written: MaybeNode, values: NamedValues, depth = 0): Literal[] {
  const node = resolveName(written, values);
  if (!node || depth > MAX_DEPTH) return [];
  const literal = parseLiteral(node.text());
  if (literal !== undefined) return [literal];
  const inside = (parts: MaybeNode[]) =>
    parts.slice(0, MAX_MEMBERS).flatMap((part) => listLiterals(part, values, depth + 1));
  const kind = kindOf(node);
  if (/^(?:dictionary|object)$/.test(kind)) {
    const keys = partsOf(node).map((entry) => fieldOf(entry, "key", "name") ?? entry);
    return keys
      .slice(0, MAX_MEMBERS)
      .flatMap((key) => (/property_identifier$/.test(kindOf(key)) ? [key.text()] : inside([key])));
  }
  // An item that is itself a list is an entry of a map, whose first part is the key.
  if (/^(?:list|tuple|set|array|\w+_pattern|dotted_name)$/.test(kind))
    return inside(partsOf(node).map((item) => (/^(?:array|tuple)$/.test(kindOf(item)) ? partsOf(item)[0] : item)));
  if (/^(?:as|satisfies|parenthesized)_expression$/.test(kind)) return inside(partsOf(node).slice(0, 1));
  const callee = fieldOf(node, "function", "constructor");
  if (/^(?:frozenset|set|tuple|list|dict|sorted|Set|Map|Object\.(?:freeze|keys))$/.test(callee?.text() ?? ""))
    return inside(partsOf(fieldOf(node, "arguments")).slice(0, 1));
  return callee?.text().endsWith(".keys") ? inside([fieldOf(callee, "object")]) : [];
}
