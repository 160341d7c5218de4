import { hasKind, partsOf } from "../../language/node.ts";
import { branchDecidedBy } from "../../language/tree.ts";
import { type Operator, quote } from "../operator.ts";

export const droppedAwait: Operator = {
  name: "dropped-await",
  appliesTo: (kinds) => kinds.await,
  mutate(node, { language: { syntax } }) {
    const [call] = partsOf(node);
    if (!call || !hasKind(call, syntax.kinds.call)) return undefined;
    // The brackets of `(await f()).x` would be left with no purpose, which gives the edit away.
    if (hasKind(node.parent(), syntax.kinds.parentheses) && !branchDecidedBy(node, syntax)) return undefined;
    if (syntax.needsAwait?.(node) === false) return undefined;
    const why = `${quote(call.text())} is not awaited, so the code goes on without its result.`;
    // The edit ends at the call's first word, so that the task does not quote a call of many lines in full.
    const word = /^\S+/.exec(call.text())?.[0] ?? "";
    return { start: node.range().start.index, end: call.range().start.index + word.length, replace: word, why };
  },
};
