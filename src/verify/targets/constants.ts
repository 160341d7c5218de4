import type { Code } from "../../language/language.ts";
import { fieldOf, hasKind, kindOf, lineSpan, type SyntaxNode } from "../../language/node.ts";

/** A value that is given a name outside any function. */
export interface Constant {
  name: string;
  /** The changed lines that its value depends on. */
  lines: number[];
}

const ASSIGNMENT = /^(?:assignment|assignment_expression|variable_declarator|(?:public_)?field_definition)$/;
const IMPORT = /^(?:await )?(?:require|import)\(/;

/** The constants that hold one of these lines, and those that are computed from them. */
export function findChangedConstants(code: Code, changed: number[]): Constant[] {
  const found: Constant[] = [];
  for (const node of listAssignments(code)) {
    const name = fieldOf(node, "left", "name", "property")?.text().split(".").at(-1) ?? "";
    const value = fieldOf(node, "right", "value");
    if (!value || !/^[\w$]+$/.test(name) || name === "exports" || IMPORT.test(value.text())) continue;
    const [first, last] = lineSpan(node);
    const words = new Set(value.text().match(/[\w$]+/g));
    const lines = new Set([
      ...changed.filter((line) => first <= line && line <= last),
      ...found.flatMap((earlier) => (words.has(earlier.name) ? earlier.lines : [])),
    ]);
    if (lines.size > 0) found.push({ name, lines: [...lines] });
  }
  return found;
}

/** Each mention of one of the constants. */
export function findUses({ root }: Code, constants: Constant[]): { constant: Constant; line: number }[] {
  const names = constants.map(({ name }) => name.replaceAll("$", "\\$"));
  return root
    .findAll({ rule: { regex: `^(?:${names.join("|")})$` } })
    .filter((node) => kindOf(node).endsWith("identifier"))
    .flatMap((node) =>
      constants.filter(({ name }) => name === node.text()).map((constant) => ({ constant, line: lineSpan(node)[0] })),
    );
}

function listAssignments({ root, language }: Code): SyntaxNode[] {
  const functions = language.syntax.kinds.function;
  const listIn = (node: SyntaxNode): SyntaxNode[] => {
    if (hasKind(node, functions)) return [];
    if (!ASSIGNMENT.test(kindOf(node))) return node.namedChildren().flatMap(listIn);
    return hasKind(fieldOf(node, "right", "value"), functions) ? [] : [node];
  };
  return listIn(root);
}
