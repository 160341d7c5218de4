import type { Code, Syntax } from "../language/language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "../language/node.ts";
import { enclosingFunction } from "../language/tree.ts";
import { codeKeyword, keepTelling, splitKeywords } from "./keywords.ts";
import { splitName } from "./variables.ts";

/** The text of the condition and of the only statement of an `if` that has no `else`. */
export interface Guard {
  condition: string;
  statement: string;
}

const UNCHECKED = splitKeywords(
  "no guard, missing guard, unguarded, missing check, check is missing, no check, never check, not check, no longer, 未检查, 没有检查, 未校验, 没有校验, 缺少",
);
/** What follows from losing a guard, by what its condition tests for. */
const CONSEQUENCES: [RegExp, string][] = [
  [
    /^(?:!|not )[\w$.?]+$|(?:==|\bis) (?:null|undefined|None|nil)\b/,
    "null check, None check, is null, is None, undefined, NoneType, TypeError, AttributeError, dereferenc, not exist, 判空, 为空, 不存在",
  ],
  [/== nil\b/, "nil check, is nil, nil pointer, nil map, panic"],
  [/== null\b/, "NullPointerException, NPE, null pointer, 空指针"],
  [/\\[rn]/, "newline, line break, CRLF, injection, 换行"],
  [/["']\.\./, "traversal, 路径穿越"],
  [/<=? 0\b/, "negative, non-positive, 负数"],
  [/(?:length|size|len\(.*\)) >/i, "too long, too large, too many, no limit, unbounded, 上限, 过长"],
];
/** Words of any check or error message, which say nothing of this one. */
const COMMON_WORD =
  /^(?:return|raise|throw|continue|error|exception|false|undefined|typeof|instanceof|isinstance|value|status|string|length|invalid|cannot|could|should|would|there|their|these|those|which|about|after|before|expected|failed|message|object)$/;
const MIN_WORD_LENGTH = 5;
const MAX_REMOVED_WORDS = 6;

export function readGuard(node: SyntaxNode, syntax: Syntax): Guard | undefined {
  const [condition, body] = [fieldOf(node, "condition"), fieldOf(node, "consequence")];
  // Go's `if x := f(); x > 0` does more than test.
  if (!condition || !body || fieldOf(node, "alternative", "initializer")) return undefined;
  const [statement, more] = syntax.statementsIn(body);
  const bare = hasKind(condition, syntax.kinds.parentheses) ? partsOf(condition)[0] : condition;
  return statement && bare && !more ? { condition: bare.text(), statement: statement.text() } : undefined;
}

/** Keywords for the removal of the guard at `node`. They include its words that the rest of its function lacks. */
export function guardKeywords({ condition, statement }: Guard, node: SyntaxNode, code: Code): string[] {
  const rest = (enclosingFunction(node, code.language.syntax) ?? code.root).text().replace(node.text(), "");
  const words = splitName(`${condition} ${statement}`).filter(
    (word) => word.length >= MIN_WORD_LENGTH && !COMMON_WORD.test(word),
  );
  return [
    ...UNCHECKED,
    ...CONSEQUENCES.flatMap(([test, keywords]) => (test.test(condition) ? splitKeywords(keywords) : [])),
    ...keepTelling([...codeKeyword(condition), ...words], rest).slice(0, MAX_REMOVED_WORDS),
  ];
}
