// Slips that are native to Go, other than those with errors.
import { findUses, listDeclared } from "./go-scope.ts";
import type { Slip } from "./language.ts";
import { fieldOf, hasKind, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "./node.ts";
import { describeFault, describeLostRelease, describeRace, quote, rangeOf } from "./slip.ts";

export const droppedDefer: Slip = {
  name: "dropped-defer",
  kinds: ["defer_statement"],
  make(node) {
    const fault = describeLostRelease(node.text(), readCallee(node).replace(/.*\./, ""));
    return fault && { ...fault, keywords: [...fault.keywords, "defer"], replace: "" };
  },
};

export const droppedUnlock: Slip = {
  name: "dropped-unlock",
  kinds: ["expression_statement"],
  make(node) {
    const fault = /\.R?Unlock$/.test(readCallee(node)) ? describeLostRelease(node.text(), "unlock") : undefined;
    return fault && { ...fault, replace: "" };
  },
};

/** `mu.Lock()` goes together with the `defer mu.Unlock()` below it. */
export const droppedLock: Slip = {
  name: "dropped-lock",
  kinds: ["defer_statement"],
  make(node) {
    const [lock, next] = [node.prev(), node.next()];
    const unlock = readCallee(node);
    if (!lock || !next || !/\.R?Unlock$/.test(unlock) || kindOf(lock.prev()) === "comment") return undefined;
    if (readCallee(lock) !== unlock.replace(/Unlock$/, "Lock")) return undefined;
    // The range takes in the next statement's first word, so that the defect lies on a line that is still there.
    const word = /^\S+/.exec(next.text())?.[0] ?? "";
    return { range: [rangeOf(lock)[0], rangeOf(next)[0] + word.length], replace: word, ...describeRace(lock.text()) };
  },
};

export const valueReceiver: Slip = {
  name: "value-receiver",
  kinds: ["method_declaration"],
  make(node) {
    const [receiver] = partsOf(fieldOf(node, "receiver"));
    const [[name], type] = [listDeclared(receiver), fieldOf(receiver, "type")];
    if (!name || !type || kindOf(type) !== "pointer_type") return undefined;
    // Any use but `r.name` may need the pointer.
    const selectors = findUses(name).flatMap((use) => use.parent() ?? []);
    if (!selectors.every((one) => kindOf(one) === "selector_expression")) return undefined;
    // A reviewer may point at the receiver or at the assignment, so the two must be close.
    const assigned = selectors.find(isAssigned);
    if (!assigned || assigned.range().start.line - node.range().start.line > 3) return undefined;
    return {
      range: rangeOf(type),
      replace: type.text().slice(1),
      ...describeFault(
        `The receiver should be the pointer ${quote(type.text())}. With a value receiver, the change to ${quote(assigned.text())} is made to a copy and is lost.`,
        "receiver, by value, a copy, copied, is lost, are lost, no effect, not persist, never persist, 接收者, 接收器, 副本, 拷贝, 不生效",
      ),
    };
  },
};

/** What a statement that is only a call, deferred or not, calls. */
function readCallee(statement: MaybeNode): string {
  const [call] = hasKind(statement, ["defer_statement", "expression_statement"]) ? partsOf(statement) : [];
  return fieldOf(call, "function")?.text() ?? "";
}

function isAssigned(node: SyntaxNode): boolean {
  const [list, statement] = node.ancestors();
  if (hasKind(list, ["inc_statement", "dec_statement"])) return true;
  return kindOf(statement) === "assignment_statement" && fieldOf(statement, "left")?.id() === list?.id();
}
