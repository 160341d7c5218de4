import { type Operator, quoted } from "../operator.ts";
import { guardOf, removing } from "../removal.ts";

const EXIT = /^(?:continue|return(?: (?:null|undefined|None|false|False))?);?$/;
/** Leaving early with nothing to do saves time, and seldom changes the result. */
const SHORTCUT = /length|size|len\(|empty|^(?:not |!)[\w.]+s$/i;

export const droppedGuard: Operator = {
  name: "dropped-guard",
  kinds: { script: ["if_statement"], python: ["if_statement"] },
  mutate(node, code) {
    const guard = guardOf(node);
    if (!guard || !EXIT.test(guard.exit.text()) || SHORTCUT.test(guard.condition)) return undefined;
    return removing(
      node,
      code,
      `The guard on ${quoted(guard.condition)} is gone, so the code after it runs in that case too.`,
    );
  },
};
