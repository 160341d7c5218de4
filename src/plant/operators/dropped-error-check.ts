import { guardKeywords, readGuard } from "../guard.ts";
import { type Operator, quote } from "../operator.ts";
import { removeStatement } from "../removal.ts";

/** Removing a check for something that cannot happen changes nothing. */
const IMPOSSIBLE = /unreachable|never happen|assert/i;

export const droppedErrorCheck: Operator = {
  name: "dropped-error-check",
  appliesTo: (kinds) => kinds.if,
  mutate(node, code) {
    const { syntax, idioms } = code.language;
    const guard = readGuard(node, syntax);
    if (!guard || !idioms.failure.test(guard.statement) || IMPOSSIBLE.test(guard.statement)) return undefined;
    const why = `The check of ${quote(guard.condition)} is missing, so that case is accepted where it should end in ${quote(guard.statement)}.`;
    return removeStatement(node, code, {
      why,
      keywords: [...guardKeywords(guard, node, code), "not reject", "never reject", "拒绝"],
    });
  },
};
