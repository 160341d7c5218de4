// Slips with Java's locks and resources.
import { FUNCTIONS } from "./java-scope.ts";
import type { Fault, Slip } from "./language.ts";
import { fieldOf, hasKind, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { describeLostRelease, describeRace, rangeOf } from "./slip.ts";

/** A defect spans the block that it unwraps, and any finding in that span is at its place. */
const MAX_LINES = 8;
/** These hold only memory, so closing them changes nothing. */
const IN_MEMORY = /\b(?:String|ByteArray|CharArray)(?:Reader|Writer|InputStream|OutputStream)\b/;

export const droppedUnlock = dropRelease("dropped-unlock", /^unlock/);
export const droppedClose = dropRelease("dropped-close", /^(?:close|release|shutdown|disconnect|countDown|rollback)$/);

/** `try (R r = open()) { … }` becomes `R r = open(); …`. */
export const droppedTryWithResources: Slip = {
  name: "dropped-try-with-resources",
  kinds: ["try_with_resources_statement"],
  make(node) {
    const [list, body, handler] = partsOf(node);
    const [resource, more] = partsOf(list);
    const name = fieldOf(resource, "name")?.text();
    if (!resource || !name || more || handler || IN_MEMORY.test(resource.text())) return undefined;
    const statements = unwrapBody(node, body);
    const fault = describeLostRelease(`try (${resource.text()})`, "close");
    if (!statements || !fault) return undefined;
    const replace = `${resource.text()};\n${readIndent(node)}${statements}`;
    return { ...fault, keywords: [...fault.keywords, "try-with-resources", "try with resources"], replace };
  },
};

export const droppedSynchronized: Slip = {
  name: "dropped-synchronized",
  kinds: ["method_declaration", "synchronized_statement"],
  make(node, { text }) {
    // Unless other code takes the lock, a reader cannot know that the class is shared between threads.
    if (text.indexOf("synchronized") === text.lastIndexOf("synchronized")) return undefined;
    if (kindOf(node) === "synchronized_statement") {
      const replace = unwrapBody(node, fieldOf(node, "body"));
      return replace ? { replace, ...describeRace(`synchronized ${partsOf(node)[0]?.text()}`) } : undefined;
    }
    const keyword = node
      .child(0)
      ?.children()
      .find((one) => kindOf(one) === "synchronized");
    const next = keyword?.next() ?? node.child(1);
    if (!keyword || !next) return undefined;
    return { range: rangeOf(keyword, next), replace: next.text(), ...describeRace("synchronized") };
  },
};

/** Removes a call of one of `methods`. If it is all that a `finally` does, the `finally` goes too. */
function dropRelease(name: string, methods: RegExp): Slip {
  const describe = (statement: MaybeNode): Fault | undefined => {
    const [call] = kindOf(statement) === "expression_statement" ? partsOf(statement) : [];
    const method = fieldOf(call, "name")?.text() ?? "";
    return call && fieldOf(call, "object") && methods.test(method)
      ? describeLostRelease(call.text(), method)
      : undefined;
  };
  return {
    name,
    kinds: ["expression_statement", "try_statement"],
    make(node) {
      if (kindOf(node) === "expression_statement") {
        const fault = describe(node);
        return fault && { ...fault, replace: "" };
      }
      const [body, clause] = partsOf(node);
      const [release, more] = kindOf(clause) === "finally_clause" ? partsOf(partsOf(clause)[0]) : [];
      const fault = more ? undefined : describe(release);
      const replace = fault && unwrapBody(node, body);
      return replace ? { ...fault, replace } : undefined;
    },
  };
}

/** The statements of `body`, indented to take the place of `statement`. Nothing if they cannot stand there. */
function unwrapBody(statement: SyntaxNode, body: MaybeNode): string | undefined {
  const inner = body?.namedChildren() ?? [];
  const [first, last, { start, end }] = [inner[0], inner.at(-1), statement.range()];
  if (!body || !first || !last || end.line - start.line >= MAX_LINES) return undefined;
  if (!hasKind(statement.parent(), ["block", "constructor_body"]) || isDeclaredAgain(statement)) return undefined;
  const [offset, [from, to]] = [rangeOf(body)[0], rangeOf(first, last)];
  return body
    .text()
    .slice(from - offset, to - offset)
    .replaceAll(`\n${readIndent(first)}`, `\n${readIndent(statement)}`);
}

/** Outside its block, a variable would clash with a later one of the same name, or hide a field. */
function isDeclaredAgain(statement: SyntaxNode): boolean {
  const names = nodesOfKind(statement, ["variable_declarator", "resource"]).map((one) => fieldOf(one, "name")?.text());
  const owner = statement.ancestors().find((outer) => hasKind(outer, [...FUNCTIONS, "class_body"])) ?? statement;
  const [, end] = rangeOf(statement);
  return nodesOfKind(owner, ["identifier"]).some((one) => rangeOf(one)[0] >= end && names.includes(one.text()));
}

/** The white space at the start of the node's first line. */
function readIndent(node: SyntaxNode): string {
  const root = node.getRoot().root();
  const before = root.text().slice(0, rangeOf(node)[0] - rangeOf(root)[0]);
  return /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1))?.[0] ?? "";
}
