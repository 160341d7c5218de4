// Slips that are native to Java, other than those with locks and resources.
import { assignsBlankVariable } from "./java-build.ts";
import { FUNCTIONS, findDeclaration, inferType } from "./java-scope.ts";
import type { Slip } from "./language.ts";
import { fieldOf, hasKind, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";
import { describeFault, quote, rangeOf } from "./slip.ts";

const OPERANDS = ["identifier", "field_access", "method_invocation", "string_literal", "array_access"];
const COPYING = /^(?:trim|strip|substring|concat|replace(?:All|First)?|to(?:Lower|Upper)Case)$/;

export const referenceEquality: Slip = {
  name: "reference-equality",
  kinds: ["method_invocation"],
  make(node) {
    const sides = [fieldOf(node, "object"), ...partsOf(fieldOf(node, "arguments"))];
    if (fieldOf(node, "name")?.text() !== "equals" || sides.length !== 2) return undefined;
    const types = sides.map(inferType);
    if (!types.includes("String") || types.some((type) => type && !/^(?:String|Object)$/.test(type))) return undefined;
    const outer = node.parent();
    const whole = outer && kindOf(outer) === "unary_expression" ? outer : node;
    // `==` binds less tightly than a call, so it would take a cast's or another comparison's operand.
    const sign = fieldOf(whole.parent(), "operator")?.text() ?? "=";
    if (!["=", "&&", "||"].includes(sign) || kindOf(whole.parent()) === "cast_expression") return undefined;
    if (!sides.every((side) => hasKind(side, OPERANDS))) return undefined;
    const replace = sides.map((side) => side?.text()).join(whole === node ? " == " : " != ");
    return {
      range: rangeOf(whole),
      replace,
      ...describeFault(
        `${quote(replace)} should be ${quote(whole.text())}. It compares references, so two strings with the same text count as different.`,
        "equals(, .equals, `equals`, use equals, of equals, than equals, not equals, reference, identity, same object, same instance, interned, with ==, with `==`, with !=, with `!=`, 引用, 用 equals, 地址",
      ),
    };
  },
};

export const droppedBreak: Slip = {
  name: "dropped-break",
  kinds: ["break_statement"],
  make(node) {
    const group = node.parent();
    if (!group || kindOf(group) !== "switch_block_statement_group" || partsOf(node).length > 0) return undefined;
    const later = partsOf(group.parent()).filter((one) => rangeOf(one)[0] > rangeOf(group)[0]);
    const next = later.find((one) => listStatements(one).length > 0);
    // With a `break` at the end of the next case, the code below the `switch` stays reachable.
    const [last, beforeLast] = listStatements(next).reverse();
    if (!next || !beforeLast || last?.text() !== "break;" || assignsBlankVariable(group)) return undefined;
    return {
      replace: "",
      ...describeFault(
        `The \`break\` at the end of ${quote(partsOf(group)[0]?.text() ?? "")} is missing, so it falls through and runs the next case too.`,
        "fall through, falls through, fall-through, fallthrough, falling through, falls into, missing break, missing `break, no break, no `break, break is missing, `break` is missing, without break, without a break, next case, 穿透, 贯穿, 缺少 break, 没有 break, 漏了 break",
      ),
    };
  },
};

/** `this.name = name` becomes `name = name`. */
export const selfAssignment: Slip = {
  name: "self-assignment",
  kinds: ["assignment_expression"],
  make(node) {
    const [field, value] = [fieldOf(node, "left"), fieldOf(node, "right")];
    const name = value?.text();
    if (node.text() !== `this.${name} = ${name}`) return undefined;
    const [target, source] = [field, value].map(findDeclaration);
    if (!target || !source || target.isFinal || source.isFinal || source.isField) return undefined;
    // A variable that a lambda or an inner class uses may not be assigned.
    const owner = node.ancestors().find((outer) => hasKind(outer, FUNCTIONS));
    if (!owner || nodesOfKind(owner, ["lambda_expression", "class_body"]).length > 0) return undefined;
    return {
      replace: `${name} = ${name}`,
      ...describeFault(
        `\`${name} = ${name}\` should be ${quote(node.text())}. It assigns the variable to itself, so the field is never set.`,
        `this.${name}, \`this, missing this, itself, self-assign, self assign, shadow, never set, not set, never assigned, never updated, never initiali, no effect, no-op, 自赋值, 赋值给自己, 自身, 缺少 this, 未赋值`,
      ),
    };
  },
};

/** `text = text.trim();` becomes `text.trim();`. */
export const discardedResult: Slip = {
  name: "discarded-result",
  kinds: ["assignment_expression"],
  make(node) {
    const [variable, call] = [fieldOf(node, "left"), fieldOf(node, "right")];
    if (!variable || !call || kindOf(node.parent()) !== "expression_statement") return undefined;
    if (!node.text().startsWith(`${variable.text()} = ${variable.text()}.`)) return undefined;
    if (inferType(variable) !== "String" || !COPYING.test(fieldOf(call, "name")?.text() ?? "")) return undefined;
    return {
      replace: call.text(),
      ...describeFault(
        `The result of ${quote(call.text())} is discarded. Strings are immutable, so ${quote(variable.text())} stays unchanged.`,
        "discard, immutable, ignored, thrown away, not assigned, never assigned, reassign, assigned back, not used, unused, no effect, no-op, unchanged, 不可变, 返回值, 丢弃, 未赋值",
      ),
    };
  },
};

function listStatements(group: SyntaxNode | undefined): SyntaxNode[] {
  return partsOf(group).filter((part) => kindOf(part) !== "switch_label");
}
