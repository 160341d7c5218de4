// Slips in Rust's ranges, loops and results.
import type { Slip } from "./language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "./node.ts";
import { readMethodCall } from "./rust-call-slips.ts";
import { describeFault, quote, rangeOf } from "./slip.ts";

const LOOPS = ["for_expression", "while_expression", "loop_expression"];
const OFF_BY_ONE =
  "off by one, off-by-one, one too, one more, one extra, one fewer, one less, one short, one past, inclusive, exclusive, upper bound, 差一, 多一, 少一, 闭区间, 开区间, 边界, 上界";
const RANGE_ENDS: Record<string, [wrong: string, effect: string, keywords: string]> = {
  "..=": ["..", "leaves out its last value", "..=, exclud, the last, the final, half-open, 最后一, 漏掉, 不包含"],
  "..": ["..=", "takes in one value too many", "`..`, out of bounds, out of range, past the end, panic, 越界, 多包含"],
};

const wrongRangeEnd: Slip = {
  name: "wrong-range-end",
  kinds: ["range_expression"],
  make(node) {
    const [dots, end] = node.children().slice(-2);
    const [wrong, effect, keywords = ""] = RANGE_ENDS[dots?.text() ?? ""] ?? [];
    if (!dots || !end || !wrong || !takesAnyRange(node)) return undefined;
    const planted = node.text().slice(0, rangeOf(dots)[0] - rangeOf(node)[0]) + wrong + end.text();
    const why = `${quote(planted)} should be ${quote(node.text())}. It is off by one: the range ${effect}.`;
    return { range: rangeOf(dots), replace: wrong, ...describeFault(why, OFF_BY_ONE, keywords) };
  },
};

const breakForContinue: Slip = {
  name: "break-for-continue",
  kinds: ["continue_expression"],
  make(node) {
    // A `loop` has a type that follows from its `break`s, and a value that is assigned first might never be read.
    const loop = node.ancestors().find((outer) => hasKind(outer, LOOPS));
    const block = node.ancestors().find((outer) => outer.is("block"));
    if (!loop || loop.is("loop_expression") || partsOf(node).length > 0) return undefined;
    if (/^\s*[\w.]+ [-+]?= /m.test(block?.text() ?? "")) return undefined;
    return {
      replace: "break",
      ...describeFault(
        "`break` should be `continue`. The loop stops at the first item that it should skip, and the remaining items are never processed.",
        "`continue`, be continue, use continue, of continue, than continue, break instead, `break` instead, remaining, the rest, stops at, stops the loop, exits the loop, ends the loop, 应为 continue, 提前退出, 提前结束, 跳出循环, 后续, 剩余",
      ),
    };
  },
};

const droppedReverse: Slip = {
  name: "dropped-rev",
  kinds: ["for_expression"],
  make(node) {
    const source = fieldOf(node, "value");
    const call = source && readMethodCall(source);
    if (call?.method.text() !== "rev") return undefined;
    const { receiver } = call;
    const replace = (receiver.is("parenthesized_expression") ? partsOf(receiver)[0] : receiver)?.text() ?? "";
    return {
      range: rangeOf(call.node),
      replace,
      ...describeFault(
        `${quote(replace)} should be ${quote(call.node.text())}. The loop runs forwards, where it must run backwards.`,
        "rev(), revers, backward, forward, wrong order, wrong direction, ascending, descending, from the end, 逆序, 倒序, 反向, 顺序",
      ),
    };
  },
};

const wrongResult: Slip = {
  name: "wrong-result",
  kinds: ["return_expression"],
  make(node) {
    const [value] = partsOf(node);
    if (!value?.is("boolean_literal")) return undefined;
    const [right, wrong] = value.text() === "true" ? ["true", "false"] : ["false", "true"];
    return {
      replace: `return ${wrong}`,
      ...describeFault(
        `\`return ${wrong}\` should be \`return ${right}\`. This case gets the opposite answer.`,
        `invert, revers, backwards, opposite, flipped, wrong result, wrong value, should return ${right}, should return \`${right}\`, must return ${right}, should be ${right}, should be \`${right}\`, ${wrong} instead, \`${wrong}\` instead, instead of ${right}, instead of \`${right}\`, returns ${wrong}, returns \`${wrong}\`, 写反, 相反, 应返回 ${right}, 应该返回 ${right}, 应为 ${right}`,
      ),
    };
  },
};

const droppedClear: Slip = {
  name: "dropped-clear",
  kinds: ["call_expression"],
  make(node) {
    const call = readMethodCall(node);
    if (call?.method.text() !== "clear" || !node.parent()?.is("expression_statement")) return undefined;
    return {
      replace: "",
      ...describeFault(
        `${quote(node.text())} is missing, so the old contents stay, and are used again.`,
        "clear, reset, stale, leftover, left over, accumulat, old content, previous content, carries over, 清空, 清除, 重置, 残留, 累积",
      ),
    };
  },
};

export const RUST_FLOW_SLIPS = [wrongRangeEnd, breakForContinue, droppedReverse, wrongResult, droppedClear];

/** `a..b` and `a..=b` are of different types, so one can replace the other only where any range will do. */
function takesAnyRange(range: SyntaxNode): boolean {
  const [outer, callee, call] = range.ancestors();
  if (hasKind(outer, ["for_expression", "index_expression"])) return true;
  if (outer?.is("arguments")) return /\.drain$/.test(outer.prev()?.text() ?? "");
  const method = outer?.is("parenthesized_expression") ? fieldOf(callee, "field")?.text() : undefined;
  return /^(?:contains|any|all|find)$/.test(method ?? "") || (method === "rev" && hasKind(call?.parent(), LOOPS));
}
