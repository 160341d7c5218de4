// rustc warns of a variable, `mut`, import, field, variant or function that is not used, which would point at a defect.
import { fieldOf, hasKind, kindOf, nodesOfKind, type SyntaxNode } from "./node.ts";
import { findBinding } from "./rust-bindings.ts";
import { attributesOn, marksTest } from "./rust-tests.ts";
import { contains, rangeOf } from "./slip.ts";

const MENTIONS = ["identifier", "field_identifier", "type_identifier"];
/** The prelude, and methods of the standard types that need no import. */
export const STANDARD_NAME =
  /^(?:Self|Some|None|Ok|Err|String|Vec|Box|format|panic|matches|len|is_(?:empty|some|none|ok|err|ascii\w*)|contains(?:_key)?|(?:starts|ends)_with|into|from|to_(?:string|owned)|clone|as_(?:str|ref|bytes)|iter|chars|bytes|any|all|get|trim|clear|sort(?:_unstable)?|ok_or(?:_else)?|checked_\w+|MAX|MIN)$/;
const NOT_A_USE = ["use_declaration", "attribute_item", "macro_definition"];
const MAX_REMOVED_LINES = 6;

/**
 * Whether something might be left unused once `removed` is gone. Several defects share a file, and each is judged
 * alone, so the use that remains must be one that no other defect can take: a later one, or one that none removes.
 */
export function mayLeaveUnused(removed: SyntaxNode): boolean {
  return nodesOfKind(removed, MENTIONS).some((mention) => {
    const binding = isPlainName(mention) ? findBinding(mention) : undefined;
    if (binding) return !contains(rangeOf(removed), binding) && isVariableLeftUnused(binding, mention, removed);
    if (STANDARD_NAME.test(mention.text()) || !isUse(mention)) return false;
    const root = mention.ancestors().at(-1) ?? mention;
    const namesakes = findUses(root, mention.text(), removed).filter((use) => isSameItem(use, mention));
    return !namesakes.some((use) => outlasts(use, removed));
  });
}

function isVariableLeftUnused(binding: SyntaxNode, mention: SyntaxNode, removed: SyntaxNode): boolean {
  const owner = binding.ancestors().find((outer) => outer.is("function_item")) ?? binding;
  const isSame = (one: SyntaxNode): boolean => isPlainName(one) && findBinding(one)?.id() === binding.id();
  const mentions = findNamed(owner, binding.text()).filter(isSame);
  if (!mentions.some(isAssigned)) {
    const mayNeedMut = binding.prev()?.is("mutable_specifier") && !mention.parent()?.is("binary_expression");
    return mayNeedMut || !findUses(owner, binding.text(), removed).some((use) => isSame(use) && outlasts(use, removed));
  }
  // Each value that is assigned must still be read, so the next thing that happens to the variable must be a read.
  const next = mentions.find((one) => one.range().start.index >= removed.range().end.index);
  const branch = removed.ancestors().find((outer) => hasKind(outer, ["block", "match_arm", "return_expression"]));
  return !next || !branch || isAssigned(mention) || isAssigned(next) || !contains(rangeOf(branch), next);
}

/** The uses outside `removed` that are compiled whenever it is. */
function findUses(scope: SyntaxNode, name: string, removed: SyntaxNode): SyntaxNode[] {
  const isConditional = (node: SyntaxNode): boolean =>
    !contains(rangeOf(node), removed) &&
    attributesOn(node).some((one) => /\bcfg\s*\(/.test(one.text()) || marksTest(one));
  return findNamed(scope, name).filter(
    (one) => !contains(rangeOf(removed), one) && isUse(one) && !one.ancestors().some(isConditional),
  );
}

function findNamed(scope: SyntaxNode, name: string): SyntaxNode[] {
  return scope.findAll({ rule: { any: MENTIONS.map((kind) => ({ kind })), regex: `^${name}$` } });
}

/** A declaration is no use. Nor is a pattern, since it constructs no variant. */
function isUse(mention: SyntaxNode): boolean {
  const outer = mention.parent();
  const isName = !kindOf(outer).startsWith("scoped_") && fieldOf(outer, "name", "pattern")?.id() === mention.id();
  if (isName && !outer?.is("struct_expression")) return false;
  if (hasKind(outer, ["field_initializer", "closure_parameters"]) && fieldOf(outer, "value")?.id() !== mention.id())
    return false;
  if (isAssigned(mention) || (outer?.is("field_expression") && mention.is("field_identifier") && isAssigned(outer)))
    return false;
  const isPattern = (node: SyntaxNode): boolean => fieldOf(node.parent(), "pattern")?.id() === node.id();
  return !mention.ancestors().some((one) => isPattern(one) || hasKind(one, NOT_A_USE));
}

function isAssigned(node: SyntaxNode): boolean {
  const outer = node.parent();
  const assigns = hasKind(outer, ["assignment_expression", "compound_assignment_expr"]);
  return assigns && fieldOf(outer, "left")?.id() === node.id();
}

/** Whether it stands alone, and not after a dot or in a path. Inside a macro's arguments, only the tokens show that. */
function isPlainName(node: SyntaxNode): boolean {
  return node.is("identifier") && !/^(?:\.|::)$/.test(node.prev()?.text() ?? "") && node.next()?.text() !== "::";
}

/** `Kind::Empty` is not `Token::Empty`, and the field `depth` is neither the method nor a variable of that name. */
function isSameItem(a: SyntaxNode, b: SyntaxNode): boolean {
  const describe = (node: SyntaxNode): string => {
    const before = node.prev()?.text();
    if (before === "::") return node.parent()?.text() ?? "";
    if (before === ".") return node.parent()?.next()?.is("arguments") ? "method" : "field";
    return isPlainName(node) && findBinding(node) ? "variable" : "item";
  };
  return describe(a) === describe(b);
}

function outlasts(use: SyntaxNode, removed: SyntaxNode): boolean {
  if (use.range().start.index >= removed.range().end.index) return true;
  const mayBeReplaced = isPlainName(use) && findBinding(use) && !use.parent()?.is("field_expression");
  const mayBeRemoved = use.ancestors().some((outer) => {
    const { start, end } = outer.range();
    return hasKind(outer, ["expression_statement", "try_expression"]) && end.line - start.line < MAX_REMOVED_LINES;
  });
  return !mayBeReplaced && !mayBeRemoved;
}
