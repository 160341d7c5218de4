// Methods of Rust's standard library that are taken for one another.
import type { Slip } from "./language.ts";
import { fieldOf, hasKind, kindOf, partsOf, type SyntaxNode } from "./node.ts";
import { inferType, isNumber } from "./rust-bindings.ts";
import { describeFault, quote, rangeOf } from "./slip.ts";

export interface MethodCall {
  node: SyntaxNode;
  receiver: SyntaxNode;
  method: SyntaxNode;
  args: SyntaxNode[];
}

interface MixUp {
  /** For each method, the one that is written in its place, and what that one does. */
  methods: Record<string, [wrong: string, effect: string]>;
  keywords: string;
  /** Whether the receiver is sure to have the other method, with the same types. By default it is. */
  fits?(call: MethodCall): boolean;
}

const WRAPS = "On overflow the value wraps around, where it should stop at the limit";
const SATURATES = "On overflow the value sticks at the limit, where it should wrap around";
const OVERFLOW: MixUp[] = [
  {
    methods: {
      saturating_add: ["wrapping_add", WRAPS],
      saturating_sub: ["wrapping_sub", WRAPS],
      saturating_mul: ["wrapping_mul", WRAPS],
    },
    keywords: "saturat, overflow, underflow, wraps, wrap around, wraparound, wrap-around, huge, 溢出, 下溢, 回绕, 饱和",
    // A `Duration` saturates too, but does not wrap.
    fits: ({ receiver, method, args }) => isNumber(receiver) || (!method.text().endsWith("mul") && isNumber(args[0])),
  },
  {
    methods: {
      wrapping_add: ["saturating_add", SATURATES],
      wrapping_sub: ["saturating_sub", SATURATES],
      wrapping_mul: ["saturating_mul", SATURATES],
    },
    keywords: "wrap, modul, saturates, clamp, stuck, sticks, overflow, underflow, 回绕, 溢出, 饱和",
    // A pointer wraps too, but does not saturate.
    fits: ({ receiver, method }) => isNumber(receiver) || method.text().endsWith("mul"),
  },
];

const MIX_UPS: MixUp[] = [
  {
    methods: {
      is_some: ["is_none", "The test is inverted"],
      is_none: ["is_some", "The test is inverted"],
      is_ok: ["is_err", "The test is inverted"],
      is_err: ["is_ok", "The test is inverted"],
    },
    keywords: "invert, revers, backwards, wrong way, opposite, flipped, negated, 反了, 写反, 相反, 取反",
  },
  {
    methods: {
      checked_add: ["checked_sub", "It subtracts where it should add"],
      checked_sub: ["checked_add", "It adds where it should subtract"],
    },
    keywords: "subtract, adds, instead of add, wrong sign, wrong direction, wrong operat, 减去, 加上, 相加, 相减",
    fits: ({ receiver, args }) => isNumber(receiver) || isNumber(args[0]),
  },
  {
    methods: {
      strip_prefix: ["strip_suffix", "It strips from the end"],
      strip_suffix: ["strip_prefix", "It strips from the start"],
      trim_start_matches: ["trim_end_matches", "It strips trailing characters"],
      trim_end_matches: ["trim_start_matches", "It strips leading characters"],
    },
    keywords:
      "prefix, leading, trailing, wrong end, wrong side, from the end, from the start, 前缀, 后缀, 开头, 末尾, 结尾",
    // A path has `strip_prefix` alone.
    fits: (call) => takesText(call) && (kindOf(call.args[0]) === "char_literal" || isText(call.receiver)),
  },
  {
    methods: {
      find: ["rfind", "It finds the last occurrence"],
      rfind: ["find", "It finds the first occurrence"],
      split_once: ["rsplit_once", "It splits at the last occurrence"],
      rsplit_once: ["split_once", "It splits at the first occurrence"],
    },
    keywords: "first occurrence, last occurrence, first match, last match, the first, the last, 第一个, 最后一个",
    fits: takesText,
  },
  {
    methods: {
      pop_front: ["pop_back", "It takes from the wrong end of the queue"],
      pop_back: ["pop_front", "It takes from the wrong end of the queue"],
      push_front: ["push_back", "It adds at the wrong end of the queue"],
      push_back: ["push_front", "It adds at the wrong end of the queue"],
    },
    keywords:
      "FIFO, LIFO, wrong end, wrong order, out of order, reverse order, newest, oldest, 顺序, 队首, 队尾, 先进先出",
  },
  {
    methods: {
      write_all: ["write", "It may write only part of the data, and the rest is lost"],
      read_exact: ["read", "It may fill only part of the buffer"],
    },
    keywords:
      "partial, short write, short read, only part, fewer bytes, truncat, bytes written, bytes read, 部分, 不完整, 截断",
    fits: ({ node }) => /^try_expression,expression_statement/.test(node.ancestors().map(kindOf).join()),
  },
];

const bytesForCharacters: Slip = {
  name: "bytes-for-characters",
  kinds: ["call_expression"],
  make(node) {
    const count = readMethodCall(node);
    const chars = count?.method.text() === "count" ? readMethodCall(count.receiver) : undefined;
    if (chars?.method.text() !== "chars") return undefined;
    const replace = `${chars.receiver.text()}.len()`;
    return {
      replace,
      ...describeFault(
        `${quote(replace)} should be ${quote(node.text())}. It counts bytes, not characters, so it is too large for text that is not ASCII.`,
        "byte, non-ASCII, UTF-8, unicode, chars().count, 字节, 字符数",
      ),
    };
  },
};

const reversedComparison: Slip = {
  name: "reversed-ordering",
  kinds: ["call_expression"],
  make(node) {
    const call = readMethodCall(node);
    const [argument] = call?.args ?? [];
    if (!call || !argument || !/^(?:partial_)?cmp$/.test(call.method.text())) return undefined;
    // Only the same member of two values is sure to have one type.
    const [left, right] = [call.receiver.text(), /^&(\w+(\..+))$/.exec(argument.text())];
    if (!right || left.replace(/^\w+/, "") !== right[2]) return undefined;
    const replace = `${right[1]}.${call.method.text()}(&${left})`;
    return {
      replace,
      ...describeFault(
        `${quote(replace)} should be ${quote(node.text())}. The two sides are swapped, so the order is reversed.`,
        "revers, invert, backwards, swapped, flipped, opposite, descending, ascending, wrong order, wrong way, 反了, 相反, 颠倒, 降序, 升序, 顺序",
      ),
    };
  },
};

export const RUST_CALL_SLIPS = [
  mixUpMethods("wrong-overflow", OVERFLOW),
  mixUpMethods("wrong-method", MIX_UPS),
  bytesForCharacters,
  reversedComparison,
];

export function readMethodCall(node: SyntaxNode): MethodCall | undefined {
  const callee = node.is("call_expression") ? fieldOf(node, "function") : undefined;
  const [receiver, method] = [fieldOf(callee, "value"), fieldOf(callee, "field")];
  return receiver && method && { node, receiver, method, args: partsOf(fieldOf(node, "arguments")) };
}

function mixUpMethods(name: string, mixUps: MixUp[]): Slip {
  return {
    name,
    kinds: ["call_expression"],
    make(node) {
      const call = readMethodCall(node);
      const right = call?.method.text() ?? "";
      const mixUp = mixUps.find(({ methods }) => Object.hasOwn(methods, right));
      const [wrong, effect] = mixUp?.methods[right] ?? [];
      if (!call || !mixUp || !wrong || call.receiver.text() === "self" || mixUp.fits?.(call) === false)
        return undefined;
      const why = `${quote(node.text())} is written with \`${wrong}\` instead of \`${right}\`. ${effect}.`;
      const corrections = `${right}, \`${right}\`, be ${right}, ${wrong} instead, \`${wrong}\` instead, 应为 ${right}`;
      return { range: rangeOf(call.method), replace: wrong, ...describeFault(why, mixUp.keywords, corrections) };
    },
  };
}

function takesText({ args }: MethodCall): boolean {
  return args.length === 1 && hasKind(args[0], ["char_literal", "string_literal"]);
}

function isText(node: SyntaxNode): boolean {
  return /^(?:&(?:'\w+ )?str|&?String)$/.test(inferType(node) ?? "");
}
