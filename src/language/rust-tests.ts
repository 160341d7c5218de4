// Finds the tests that Rust keeps inside source files: all that a build without `--test` leaves out.
import { posix } from "node:path";
import { fieldOf, hasKind, isComment, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "./node.ts";

/** Holds for the text of every file in which `findRustTests` finds something. */
export const MAY_HOLD_TESTS = /#!?\s*\[[^\]]*(?:test|bench|quickcheck)/;

const TEST_ATTRIBUTE = /^(?:\w+::)*(?:test|bench|rstest|test_case|test_matrix|proptest|quickcheck|wasm_bindgen_test)\b/;
/** These have their attributes as children. Everything else follows its attributes as a sibling. */
const HOLDS_ITS_ATTRIBUTES = ["match_arm", "field_initializer", "shorthand_field_initializer"];
const STATEMENT_LISTS = ["source_file", "declaration_list", "block"];

/** A range of a file's text, with the comments and attributes above it. */
export interface InlineTest {
  start: number;
  end: number;
}

/** In the order of the text. None lies inside another. */
export function findRustTests(root: SyntaxNode): InlineTest[] {
  const found = [
    ...nodesOfKind(root, ["attribute_item"]).filter(marksTest).map(spanMarkedBy),
    ...nodesOfKind(root, ["inner_attribute_item"]).filter(marksTest).map(spanAround),
    ...nodesOfKind(root, ["macro_invocation"]).flatMap(findTestsInMacro),
  ].sort((a, b) => a.start - b.start || b.end - a.end);
  let reached = 0;
  return found.filter(({ end }) => {
    if (end <= reached) return false;
    reached = end;
    return true;
  });
}

/** The attributes that apply to a node, whether they stand before it or inside it. */
export function attributesOn(node: SyntaxNode): SyntaxNode[] {
  const found = leadingNodes(node).filter((one) => !isComment(one));
  if (!hasKind(node, [...STATEMENT_LISTS, ...HOLDS_ITS_ATTRIBUTES])) return found;
  const kind = hasKind(node, STATEMENT_LISTS) ? "inner_attribute_item" : "attribute_item";
  for (let one = node.child(0); one && (kindOf(one) === kind || isComment(one) || !one.isNamed()); one = one.next()) {
    if (kindOf(one) === kind) found.push(one);
  }
  return found;
}

export function marksTest(attribute: SyntaxNode): boolean {
  const content = attribute.text().replace(/^#?!?\s*\[|\]$|\s/g, "");
  if (TEST_ATTRIBUTE.test(content)) return true;
  const [name, condition] = partsOf(attribute.is("token_tree") ? attribute : partsOf(attribute)[0]);
  return name?.text() === "cfg" && condition !== undefined && requiresTest(condition, "all");
}

/** A module that is declared as `mod name;`, and so has files of its own. */
export interface ModuleFiles {
  /** Where its text may be. */
  paths: string[];
  isTest: boolean;
}

/** The modules that the file at `path` declares. */
export function findModuleFiles(root: SyntaxNode, path: string, tests: InlineTest[]): ModuleFiles[] {
  const { dir, name: stem } = posix.parse(path);
  // The files of a crate's root lie beside it, and only Cargo.toml can say that a file of another name is a root.
  const isRoot = /^(?:lib|main|mod|build)$/.test(stem) || posix.basename(dir) === "bin";
  const declarations = nodesOfKind(root, ["mod_item"]).filter((module) => !fieldOf(module, "body"));
  return declarations.map((module) => {
    const outer = module.ancestors().filter((one) => one.is("mod_item"));
    const names = outer.reverse().map(moduleName);
    const folder = posix.join(dir, isRoot ? "" : stem, ...names);
    const attributes = attributesOn(module).map((one) => one.text());
    const given = /\bpath\s*=\s*"([^"]+)"/.exec(attributes.join())?.[1];
    const paths = given
      ? [posix.join(outer.length > 0 ? folder : dir, given)]
      : [".rs", "/mod.rs"].map((ending) => posix.join(folder, moduleName(module) + ending));
    const at = module.range().start.index;
    return { paths, isTest: tests.some(({ start, end }) => start <= at && at < end) };
  });
}

function moduleName(module: SyntaxNode): string {
  return fieldOf(module, "name")?.text().replace(/^r#/, "") ?? "";
}

/** Whether the conditions in these brackets, joined by `all` or `any`, hold only in a build of the tests. */
function requiresTest(list: SyntaxNode, joiner: string): boolean {
  const answers = partsOf(list)
    .filter((part) => part.is("identifier"))
    .map((word) => {
      const inner = word.next();
      if (!inner?.is("token_tree")) return /^(?:doc)?test$/.test(word.text());
      return word.text() !== "not" && requiresTest(inner, word.text());
    });
  return joiner === "all" ? answers.includes(true) : answers.length > 0 && !answers.includes(false);
}

function spanMarkedBy(attribute: SyntaxNode): InlineTest {
  const outer = attribute.parent();
  const first = outer && hasKind(outer, HOLDS_ITS_ATTRIBUTES) ? outer : attribute;
  const following = first.nextAll();
  if (hasKind(first.parent(), STATEMENT_LISTS)) {
    const item = following.find((one) => !one.is("attribute_item") && !isComment(one)) ?? first;
    const next = item.next();
    return spanOf(first, next?.is("empty_statement") ? next : item);
  }
  // An arm holds its own comma. Any other member of a list ends at the next comma, or before the closing bracket.
  const last = following.find((one) => one.text() === ",") ?? following.at(-2);
  return spanOf(first, first.is("match_arm") ? first : (last ?? first));
}

/** `#![cfg(test)]` applies to the file or the module that it is in. */
function spanAround(attribute: SyntaxNode): InlineTest {
  const body = attribute.parent() ?? attribute;
  const item = body.parent() ?? body;
  return spanOf(item, item);
}

/** The arguments of a macro such as `proptest!` are bare tokens, in which an item ends at a semicolon or with braces. */
function findTestsInMacro(macro: SyntaxNode): InlineTest[] {
  if (!MAY_HOLD_TESTS.test(macro.text()) || /^quote/.test(macro.text())) return [];
  return nodesOfKind(macro, ["token_tree"]).flatMap((tree) => {
    const hash = tree.prev();
    if (hash?.text() !== "#" || !marksTest(tree)) return [];
    const following = tree.nextAll();
    const last = following.findIndex((one) => /^[;{]/.test(one.text()));
    const isItem = following.slice(0, last).some((one) => /^(?:mod|fn)$/.test(one.text()));
    const end = following[last];
    return end && isItem ? spanOf(hash, end) : [];
  });
}

function spanOf(first: SyntaxNode, last: SyntaxNode): InlineTest {
  const top = leadingNodes(first).at(-1) ?? first;
  const after = last.next();
  const hasRemark = after && isComment(after) && after.range().start.line === last.range().end.line;
  return { start: top.range().start.index, end: (hasRemark ? after : last).range().end.index };
}

/** The attributes and comments that belong to a node, nearest first. */
function leadingNodes(node: SyntaxNode): SyntaxNode[] {
  const run: SyntaxNode[] = [];
  for (let one = node.prev(); one && (one.is("attribute_item") || isComment(one)); one = one.prev()) run.push(one);
  const lastAttribute = run.findLastIndex((one) => !isComment(one) || fieldOf(one, "outer"));
  const apart = run.findIndex((one, at) => at > lastAttribute && !isRemarkOn(one, run[at - 1] ?? node));
  return apart < 0 ? run : run.slice(0, apart);
}

/** Whether a plain comment has its lines to itself, directly above `node`. */
function isRemarkOn(comment: SyntaxNode, node: SyntaxNode): boolean {
  const { start, end } = comment.range();
  const before = comment.prev()?.range().end;
  const endsLineOfCode = before?.line === start.line && before.column > 0;
  return !fieldOf(comment, "inner") && !endsLineOfCode && node.range().start.line - end.line <= 1;
}
