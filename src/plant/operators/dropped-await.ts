import { hasKind, partsOf } from "../../language/node.ts";
import { branchDecidedBy } from "../../language/tree.ts";
import { splitKeywords } from "../keywords.ts";
import { type Operator, quote } from "../operator.ts";

const KEYWORDS = splitKeywords(
  "await, not awaited, never awaited, n't awaited, unawaited, be awaited, no await, missing await, without await, await is missing, 没有 await, 缺少 await, 未 await, 漏了 await, promise, coroutine, fire-and-forget, fire and forget, unhandled rejection, not wait, without waiting, 等待, 协程, 异步",
);

export const droppedAwait: Operator = {
  name: "dropped-await",
  appliesTo: (kinds) => kinds.await,
  mutate(node, { language: { syntax } }) {
    const [call] = partsOf(node);
    if (!call || !hasKind(call, syntax.kinds.call)) return undefined;
    // The brackets of `(await f()).x` would be left with no purpose, which gives the edit away.
    if (hasKind(node.parent(), syntax.kinds.parentheses) && !branchDecidedBy(node, syntax)) return undefined;
    if (syntax.needsAwait?.(node) === false) return undefined;
    const why = `${quote(call.text())} is not awaited, so the code goes on before it has finished, without its result or its error.`;
    // The edit ends at the call's first word, so that the task does not quote a call of many lines in full.
    const word = /^\S+/.exec(call.text())?.[0] ?? "";
    const end = call.range().start.index + word.length;
    return { start: node.range().start.index, end, replace: word, why, keywords: KEYWORDS };
  },
};
