import { guardKeywords, readGuard } from "../guard.ts";
import { type Operator, quote } from "../operator.ts";
import { removeStatement } from "../removal.ts";

/** Leaving early on empty input only saves time, so removing that guard seldom changes the result. */
const EMPTY_INPUT = /length|size|len\(|empty|^(?:not |!)[\w.]+s$/i;

export const droppedGuard: Operator = {
  name: "dropped-guard",
  appliesTo: (kinds) => kinds.if,
  mutate(node, code) {
    const { syntax, idioms } = code.language;
    const guard = readGuard(node, syntax);
    if (!guard || !idioms.earlyExit.test(guard.statement) || EMPTY_INPUT.test(guard.condition)) return undefined;
    const why = `The guard on ${quote(guard.condition)} is missing, so the code after it runs in that case too, where it should ${quote(guard.statement)}.`;
    return removeStatement(node, code, {
      why,
      keywords: [...guardKeywords(guard, node, code), "early return", "not skip", "跳过"],
    });
  },
};
