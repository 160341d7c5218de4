import { type Operator, quoted } from "../operator.ts";
import { guardOf, removing } from "../removal.ts";

const FAILS = /^(?:throw|raise)\b|^return\b.{0,80}(?:\berr\b|[eE]rror|reject|fail|status\([45])/;

export const droppedErrorCheck: Operator = {
  name: "dropped-error-check",
  kinds: { script: ["if_statement"], python: ["if_statement"] },
  mutate(node, code) {
    const guard = guardOf(node);
    // An assertion of what cannot happen changes nothing by its absence.
    if (!guard || !FAILS.test(guard.exit.text()) || /unreachable|never happen|assert/i.test(guard.exit.text())) {
      return undefined;
    }
    return removing(node, code, `The check of ${quoted(guard.condition)} is gone, so that case is no longer an error.`);
  },
};
