// Slips in Go's handling of errors.
import { FUNCTIONS, findDeclaration, findUses, isParameter } from "./go-scope.ts";
import type { Fault, Slip } from "./language.ts";
import { fieldOf, hasKind, hasToken, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { contains, describeFault, quote, rangeOf } from "./slip.ts";

/** `value, err := call()` with the `if err != nil` that follows it or holds it. */
export interface CheckedCall {
  assignment: SyntaxNode;
  check: SyntaxNode;
  call: SyntaxNode;
  values: SyntaxNode[];
  error: SyntaxNode;
  range: [number, number];
}

const MAX_LINES = 6;
const LOST_ERROR =
  "ignor, discard, swallow, silently, unchecked, not checked, n't checked, never checked, not check, no error check, not handled, unhandled, not propagat, never propagat, not returned, error is dropped, error is lost, drops the err, 忽略, 丢弃, 吞, 未检查, 没有检查, 未处理, 没有处理";

export const ignoredError: Slip = {
  name: "ignored-error",
  kinds: ["if_statement"],
  make(node) {
    const checked = readCheckedCall(node);
    if (!checked || !isAloneWithCall(checked)) return undefined;
    const { assignment, call, values, range } = checked;
    const kept = values.filter((value) => value.text() !== "_");
    if (kept.length === 0) return { range, replace: call.text(), ...describeIgnored(call) };
    // Outside the `if`, what it declared would be unused.
    if (fieldOf(node, "initializer") && hasToken(assignment, ":=")) return undefined;
    const sign = kept.some(isNew) ? ":=" : "=";
    const replace = `${[...values.map((value) => value.text()), "_"].join(", ")} ${sign} ${call.text()}`;
    return { range, replace, ...describeIgnored(call) };
  },
};

export const swallowedError: Slip = {
  name: "swallowed-error",
  kinds: ["return_statement"],
  make(node) {
    const [, , check] = node.ancestors();
    const error = partsOf(partsOf(node)[0]).at(-1);
    const owner = node.ancestors().find((outer) => hasKind(outer, FUNCTIONS));
    if (!error || readTestedError(check) !== error.text()) return undefined;
    if (fieldOf(check, "consequence")?.id() !== node.parent()?.parent()?.id()) return undefined;
    if (!/\berror\)?$/.test(fieldOf(owner, "result")?.text() ?? "")) return undefined;
    return {
      range: rangeOf(error),
      replace: "nil",
      ...describeFault(
        `It returns \`nil\` instead of ${quote(error.text())}, so the error is swallowed and the caller sees success.`,
        LOST_ERROR,
        "returns nil, returns `nil, returning nil, nil error, nil instead, `nil` instead, instead of err, instead of the err, should return err, should return the err, success, 返回 nil, 返回了 nil, 成功",
      ),
    };
  },
};

/** The `err` of an `if err != nil`. */
export function readTestedError(check: MaybeNode): string | undefined {
  if (kindOf(check) !== "if_statement") return undefined;
  return /^(e|\w*[eE]rr\w*) != nil$/.exec(fieldOf(check, "condition")?.text() ?? "")?.[1];
}

export function readCheckedCall(check: MaybeNode): CheckedCall | undefined {
  const name = readTestedError(check);
  if (!check || !name || fieldOf(check, "alternative") || kindOf(check.parent()) !== "statement_list") return undefined;
  const initializer = fieldOf(check, "initializer");
  const assignment = initializer ?? check.prev();
  if (!assignment || !hasKind(assignment, ["short_var_declaration", "assignment_statement"])) return undefined;
  const values = partsOf(fieldOf(assignment, "left"));
  const error = values.pop();
  const [call, more] = partsOf(fieldOf(assignment, "right"));
  if (!error || error.text() !== name || !call || kindOf(call) !== "call_expression" || more) return undefined;
  return { assignment, check, call, values, error, range: rangeOf(initializer ? check : assignment, check) };
}

/**
 * Whether this error variable is used only in checked calls that each declare it with `:=`. Any of them can then lose
 * its check, and the first that is left declares the variable and reads it.
 */
export function isOnlyInCheckedCalls(declaration: SyntaxNode): boolean {
  const block = declaration.ancestors().find((outer) => kindOf(outer) === "statement_list");
  const calls = partsOf(block)
    .flatMap((statement) => readCheckedCall(statement) ?? [])
    .filter(({ assignment, error }) => hasToken(assignment, ":=") && findDeclaration(error)?.id() === declaration.id());
  const isInCall = (use: SyntaxNode): boolean =>
    calls.some(
      ({ error, check, call }) =>
        use.id() === error.id() || (contains(rangeOf(check), use) && !contains(rangeOf(call), use)),
    );
  return !isParameter(declaration) && [declaration, ...findUses(declaration)].every(isInCall);
}

/** Whether the check only leaves, and can go without taking a comment or a needed declaration with it. */
function isAloneWithCall({ check, error, call }: CheckedCall): boolean {
  const [statement, more] = partsOf(partsOf(fieldOf(check, "consequence"))[0]);
  const lines = check.range().end.line - call.range().start.line;
  if (kindOf(statement) !== "return_statement" || more || lines >= MAX_LINES) return false;
  return nodesOfKind(check, ["comment"]).length === 0 && (!isNew(error) || isOnlyInCheckedCalls(error));
}

function isNew(name: SyntaxNode): boolean {
  return findDeclaration(name)?.id() === name.id();
}

function describeIgnored(call: SyntaxNode): Fault {
  return describeFault(
    `The error from ${quote(call.text())} is ignored, so the code goes on after a failure as if it had succeeded.`,
    LOST_ERROR,
    "blank identifier, `_`, check err, check the err, return the err",
  );
}
