import { enclosingFunction, operatorOf } from "../../language/tree.ts";
import { correctionKeywords, splitKeywords } from "../keywords.ts";
import { type Operator, quote, replaceNode } from "../operator.ts";

/** A class's own method need not have the counterpart that the built-in of that name has. */
const OWN_METHOD = /^(?:this|self)\.\w+$/;

/** What goes wrong when one of these is called by mistake, and the words for mixing it up with its counterpart. */
const MIX_UPS: { effects: Record<string, string>; keywords: string }[] = [
  {
    effects: { min: "It takes the smaller value", max: "It takes the larger value" },
    keywords: "smaller, larger, smallest, largest, lowest, highest, at least, at most, 较大, 较小, 最大, 最小",
  },
  {
    effects: {
      any: "One match is enough",
      some: "One match is enough",
      anymatch: "One match is enough",
      allmatch: "Every item must match",
      all: "Every item must match",
      every: "Every item must match",
    },
    keywords:
      "at least one, only one, just one, a single, any one, as long as, is enough, only if all, only when all, only if every, only when every, 只要, 任一, 全部",
  },
  {
    effects: { floor: "It rounds down", ceil: "It rounds up" },
    keywords: "round up, rounds up, rounded up, round down, rounds down, rounded down, 向上取整, 向下取整",
  },
  {
    effects: {
      startswith: "It tests the prefix",
      endswith: "It tests the suffix",
      hasprefix: "It tests the prefix",
      hassuffix: "It tests the suffix",
      trimprefix: "It strips a prefix",
      trimsuffix: "It strips a suffix",
    },
    keywords: "prefix, suffix, starts with, start with, ends with, end with, wrong end, 前缀, 后缀, 开头, 结尾",
  },
  {
    effects: {
      lstrip: "It strips leading characters",
      rstrip: "It strips trailing characters",
      trimleft: "It strips leading characters",
      trimright: "It strips trailing characters",
      trimstart: "It strips leading characters",
      trimend: "It strips trailing characters",
    },
    keywords: "leading, trailing, wrong end, wrong side, 开头, 末尾",
  },
  {
    effects: {
      index: "It finds the first occurrence",
      indexof: "It finds the first occurrence",
      lastindex: "It finds the last occurrence",
      lastindexof: "It finds the last occurrence",
    },
    keywords:
      "first occurrence, last occurrence, first match, last match, not the first, not the last, than the first, than the last, instead of the first, instead of the last, 第一个, 最后一个",
  },
];

export const wrongFunction: Operator = {
  name: "wrong-function",
  appliesTo: (kinds) => kinds.call,
  mutate(node, { language: { syntax, idioms } }) {
    const { name, callee } = syntax.readCall(node);
    if (!name || OWN_METHOD.test(callee)) return undefined;
    const other = findCounterpart(callee, idioms.functionPairs);
    if (!other) return undefined;
    // To learn whether something occurs at all, a search from either end will do.
    if (/index/i.test(other) && syntax.operators.comparison.test(operatorOf(node.parent(), syntax))) return undefined;
    // If the function already makes the new call, it would have two branches with one test, which gives the edit away.
    if (enclosingFunction(node, syntax)?.text().includes(node.text().replace(name.text(), other))) return undefined;
    const key = other.toLowerCase().replaceAll("_", "");
    const mixUp = MIX_UPS.find(({ effects }) => Object.hasOwn(effects, key));
    const effect = mixUp?.effects[key] ?? "It does something else";
    return replaceNode(name, other, {
      why: `${quote(node.text())} is written with \`${other}\` instead of \`${name.text()}\`. ${effect}.`,
      keywords: [
        "wrong function",
        ...(mixUp ? splitKeywords(mixUp.keywords) : []),
        ...correctionKeywords(name.text(), other),
        `${name.text()}(`,
      ],
    });
  },
};

/** The last word of the function that is paired with `callee`: `min` for `Math.max`. */
function findCounterpart(callee: string, pairs: [string, string][]): string | undefined {
  const isCalled = (name: string): boolean => (name.startsWith(".") ? callee.endsWith(name) : callee === name);
  const pair = pairs.find((names) => names.some(isCalled));
  return pair?.find((name) => !isCalled(name))?.match(/\w+$/)?.[0];
}
