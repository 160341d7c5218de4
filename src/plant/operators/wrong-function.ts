import { fieldOf } from "../../language/syntax.ts";
import { type Operator, quoted, replacing } from "../operator.ts";
import { calleeOf, functionOf } from "../tree.ts";

/** Only what the language itself provides, so that the other one is sure to exist. */
const PAIRS = {
  script: ["Math.min Math.max", "Math.floor Math.ceil", ".some .every", ".startsWith .endsWith"],
  python: ["min max", "any all", "math.floor math.ceil", ".startswith .endswith", ".lstrip .rstrip"],
};

export const wrongFunction: Operator = {
  name: "wrong-function",
  kinds: { script: ["call_expression"], python: ["call"] },
  mutate(node, { language }) {
    const [name, callee] = [calleeOf(node), fieldOf(node, "function")?.text() ?? ""];
    if (!name || /^(?:this|self)\.\w+$/.test(callee)) return undefined;
    for (const pair of PAIRS[language === "python" ? "python" : "script"]) {
      const both = pair.split(" ");
      const at = both.findIndex((one) => callee.endsWith(one) && (one.startsWith(".") || callee.length === one.length));
      const other = at < 0 ? undefined : both[1 - at]?.split(".").at(-1);
      // Two branches with one test would give it away.
      if (other && functionOf(node)?.text().includes(node.text().replace(name.text(), other))) return undefined;
      if (other) return replacing(name, other, `${quoted(node.text())} calls ${other} where it needs ${name.text()}.`);
    }
    return undefined;
  },
};
