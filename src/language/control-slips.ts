// Slips in the flow of control that Go and Java share.
import type { Slip, Syntax } from "./language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "./node.ts";
import { describeFault, quote } from "./slip.ts";
import { readBinary } from "./tree.ts";

export interface Loops {
  /** The kinds of statement that a `break` can leave. */
  breakable: string[];
  /** Whether this is a loop that can end with no `break`. A new `break` in any other makes the code below reachable. */
  endsByItself(statement: SyntaxNode): boolean;
}

export function breakForContinue({ breakable, endsByItself }: Loops): Slip {
  return {
    name: "break-for-continue",
    kinds: ["continue_statement"],
    make(node) {
      const left = node.ancestors().find((outer) => hasKind(outer, breakable));
      if (partsOf(node).length > 0 || !left || !endsByItself(left)) return undefined;
      return {
        replace: node.text().replace("continue", "break"),
        ...describeFault(
          "`break` should be `continue`. The loop stops at the first item that it should skip, and the remaining items are never processed.",
          "`continue`, be continue, use continue, of continue, than continue, not continue, break instead, `break` instead, remaining, the rest, stops at, stops the loop, exits the loop, ends the loop, aborts the loop, 应为 continue, 提前退出, 提前结束, 跳出循环, 后续, 剩余",
        ),
      };
    },
  };
}

/** The bare `return` that ends an `if`, after the case has been dealt with. */
export const droppedReturn: Slip = {
  name: "dropped-return",
  kinds: ["return_statement"],
  make(node, { language: { syntax } }) {
    const branch = node.ancestors().find((outer) => hasKind(outer, syntax.kinds.if));
    const body = fieldOf(branch, "consequence");
    if (partsOf(node).length > 0 || !branch || !body || fieldOf(branch, "alternative")) return undefined;
    const statements = syntax.statementsIn(body);
    if (statements.length < 2 || statements.at(-1)?.id() !== node.id() || !isFollowed(branch, syntax)) return undefined;
    return {
      replace: "",
      ...describeFault(
        `The \`return\` after ${quote(statements.at(-2)?.text() ?? "")} is missing, so the code below the \`if\` runs in that case too.`,
        "missing return, missing `return`, no return, no `return`, not return, n't return, never returns, without return, return is missing, `return` is missing, early return, fall through, falls through, continues, carries on, goes on, 缺少 return, 没有 return, 未返回, 没有返回, 继续执行",
      ),
    };
  },
};

/** `a != null && a.b` becomes `a.b`. `none` is the language's word for no value. */
export function droppedNullCheck(none: "nil" | "null"): Slip {
  return {
    name: `dropped-${none}-check`,
    kinds: ["binary_expression"],
    make(node, { language: { syntax } }) {
      const parts = readBinary(node, syntax);
      const test = readBinary(parts?.left, syntax);
      if (!parts || test?.right.text() !== none) return undefined;
      const [name, rest] = [test.left.text(), parts.right.text()];
      const protects = ["!= &&", "== ||"].includes(`${test.operator.text()} ${parts.operator.text()}`);
      if (!protects || !rest.replace(/^!/, "").startsWith(`${name}.`)) return undefined;
      const crash = none === "nil" ? "panics" : "throws a NullPointerException";
      return {
        replace: rest,
        ...describeFault(
          `The test ${quote(parts.left.text())} is missing before ${quote(rest)}, which ${crash} when ${quote(name)} is ${none}.`,
          ["check", "pointer", "guard"].map((word) => `${none} ${word}`).join(", "),
          `is ${none}, be ${none}, for ${none}, ${name} != ${none}, ${name} == ${none}, dereferenc, 空指针, 判空, 为空, 为 ${none}`,
          none === "nil" ? "panic" : "NullPointerException, NPE",
        ),
      };
    },
  };
}

function isFollowed(statement: SyntaxNode, { kinds }: Syntax): boolean {
  const block = statement.parent();
  return hasKind(block, kinds.block) && partsOf(block).at(-1)?.id() !== statement.id();
}
