// Rust's ways to lose an error, a future or a guard. Each is a form of which the compiler says nothing.
import type { Slip } from "./language.ts";
import { fieldOf, hasKind, partsOf, type SyntaxNode } from "./node.ts";
import { readMethodCall } from "./rust-call-slips.ts";
import { describeFault, quote, rangeOf } from "./slip.ts";

/** Nobody builds an error only to throw it away. */
const BUILDS_ERROR = /^(?:map_err|ok_or|ok_or_else|ok|context|with_context|wrap_err)$/;
/** `unwrap` needs an error that can be printed, which a type parameter does not promise. */
const GENERIC_ERROR = /,\s*(?:[A-Z]|Self)(?:::\w+)?>$/;
const GUARD_NAME = /^_\w*(?:guard|lock|permit|span|enter|timer)$/;

const lostQuestionMark: Slip = {
  name: "lost-question-mark",
  kinds: ["try_expression"],
  make(node) {
    const call = readTried(node);
    if (!call || !isStatement(node) || !/Result\b/.test(readReturnType(node))) return undefined;
    return {
      replace: `let _ = ${call.text()}`,
      ...describeFault(
        `The error of ${quote(call.text())} is ignored: \`let _ =\` discards the result where \`?\` should pass it on, so the code goes on as if the call had succeeded.`,
        "ignor, discard, swallow, silently, propagat, unchecked, not checked, never checked, unhandled, not handled, error is lost, error is dropped, drops the error, missing ?, `?`, question mark, 忽略, 丢弃, 吞, 传播, 未处理, 没有处理",
      ),
    };
  },
};

const unwrappedError: Slip = {
  name: "unwrapped-error",
  kinds: ["try_expression"],
  make(node) {
    const call = readTried(node);
    const returned = readReturnType(node);
    if (!call || !/^(?:\w+::)*(?:Result|Option)\b/.test(returned) || GENERIC_ERROR.test(returned)) return undefined;
    const { index } = node.range().end;
    return {
      replace: ".unwrap()",
      range: [index - 1, index],
      ...describeFault(
        `${quote(call.text())} is unwrapped where \`?\` should pass its failure on, so the program panics when it fails, and the caller gets no error.`,
        "panic, crash, abort, propagat, instead of return, rather than return, `?`, question mark, 崩溃, 恐慌, 传播, 返回错误",
      ),
    };
  },
};

const unawaitedFuture: Slip = {
  name: "unawaited-future",
  kinds: ["await_expression"],
  make(node) {
    const [call] = partsOf(node);
    const outer = node.parent();
    if (!call?.is("call_expression") || fieldOf(outer, "pattern")?.text() !== "_" || !outer?.is("let_declaration"))
      return undefined;
    if (call.range().end.line !== node.range().end.line) return undefined;
    return {
      replace: call.text(),
      ...describeFault(
        `${quote(call.text())} is not awaited. Its future is dropped before it is polled, so the work is never done.`,
        "await, not awaited, never awaited, n't awaited, unawaited, be awaited, missing await, missing .await, without await, never polled, not polled, future, never run, never execut, 没有 await, 缺少 await, 未 await, 不会执行, 等待",
      ),
    };
  },
};

const droppedAtOnce: Slip = {
  name: "guard-dropped-at-once",
  kinds: ["let_declaration"],
  make(node, { text }) {
    const [name, value] = [fieldOf(node, "pattern"), fieldOf(node, "value")];
    if (!name || !value || !GUARD_NAME.test(name.text()) || !/\)(?:\.await)?\??$/.test(value.text())) return undefined;
    if (name.prev()?.text() !== "let" || !node.next()?.isNamed()) return undefined;
    if (node.parent()?.text().split(name.text()).length !== 2) return undefined;
    // The compiler refuses `let _` for a guard of the standard library's locks.
    const mayBeStandard = /lock|read|write/i.test(value.text()) || /(?:Mutex|Read|Write)Guard/.test(text);
    if (mayBeStandard && !value.text().includes(".await")) return undefined;
    return {
      replace: "_",
      range: rangeOf(name),
      ...describeFault(
        `\`let _\` drops the guard of ${quote(value.text())} at once, where ${quote(name.text())} would hold it to the end of the block. The code after it runs without it.`,
        "immediately, at once, right away, straight away, not held, never held, n't held, is dropped, is released, too early, unprotected, race condition, data race, `_guard`, 立即, 立刻, 马上, 释放, 竞态",
      ),
    };
  },
};

export const RUST_ERROR_SLIPS = [lostQuestionMark, unwrappedError, unawaitedFuture, droppedAtOnce];

/** The call before a `?`, if it is one whose failure matters. */
function readTried(node: SyntaxNode): SyntaxNode | undefined {
  const [tried] = partsOf(node);
  const call = tried?.is("await_expression") ? partsOf(tried)[0] : tried;
  if (!call?.is("call_expression") || BUILDS_ERROR.test(readMethodCall(call)?.method.text() ?? "")) return undefined;
  return tried;
}

/** Empty inside a closure or an async block, and where text is formatted, which hardly ever fails. */
function readReturnType(node: SyntaxNode): string {
  const owner = node
    .ancestors()
    .find((outer) => hasKind(outer, ["function_item", "closure_expression", "async_block"]));
  const type = fieldOf(owner, "return_type")?.text() ?? "";
  return /fmt::|Formatter/.test(type + fieldOf(owner, "parameters")?.text()) ? "" : type;
}

function isStatement(node: SyntaxNode): boolean {
  return hasKind(node.parent(), ["expression_statement"]);
}
