import { lineAt } from "../kinds/review/edit.ts";
import type { Code, Fault, Language, Mutation } from "../language/language.ts";
import { fieldOf, hasKind, nodesOfKind, type SyntaxNode } from "../language/node.ts";
import { hasSyntaxError, type Parse } from "../language/syntax.ts";
import type { Range } from "../seen/types.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { chooseExcerpt, type Excerpt } from "./excerpt.ts";
import { keepTelling } from "./keywords.ts";
import type { Operator } from "./operator.ts";
import { operatorsFor } from "./operators.ts";

/** One mutation, in the form in which a task states it. */
export interface Site extends Excerpt, Fault {
  operator: string;
  /** The lines of the clean file that are rewritten or deleted. */
  changed: Range;
}

/** By default, a narrow finding that reaches a defect covers no line further from it than this. */
const NEARBY_LINES = 12;

/** The nodes that each operator may be able to change, in random order. They are checked only as they are drawn. */
export function findCandidates({ root, language }: Code, random: Random): Map<Operator, SyntaxNode[]> {
  return new Map(
    operatorsFor(language).map((operator) => [
      operator,
      shuffled(nodesOfKind(root, operator.appliesTo(language.syntax.kinds)), random),
    ]),
  );
}

/** Nothing if the operator cannot make a fair defect of this node. */
export function makeSite(operator: Operator, node: SyntaxNode, code: Code): Site | undefined {
  const { language } = code;
  const mutation = operator.mutate(node, code);
  if (!mutation || [node, ...node.ancestors()].some((one) => isOffLimits(one, language))) return undefined;
  if (language.breaksBuild?.(mutation, node, code)) return undefined;
  const { start, end } = node.range();
  const excerpt = chooseExcerpt(code.text, mutation, [start.index, end.index]);
  if (!excerpt) return undefined;
  const keywords = keepTelling(mutation.keywords, readNearby(code.text, mutation));
  return {
    operator: operator.name,
    why: mutation.why,
    keywords,
    changed: findChangedLines(code.text, mutation),
    ...excerpt,
  };
}

function findChangedLines(text: string, { start, end }: Mutation): Range {
  const old = text.slice(start, end);
  if (old.trim() === "") return [lineAt(text, start), lineAt(text, end)];
  return [lineAt(text, end - old.trimStart().length), lineAt(text, start + old.trimEnd().length)];
}

/** The text around a mutation, once it is made. */
function readNearby(text: string, { start, end, replace }: Mutation): string {
  const before = text
    .slice(0, start)
    .split("\n")
    .slice(-1 - NEARBY_LINES);
  const after = text.slice(end).split("\n", 1 + NEARBY_LINES);
  return before.join("\n") + replace + after.join("\n");
}

export function stillParses(site: Site, { language, grammar, text }: Code, parse: Parse): boolean {
  const mutant = text.slice(0, site.start) + site.replace + text.slice(site.start + site.find.length);
  return !hasSyntaxError({ language, root: parse(grammar, mutant) });
}

/** Types, messages and platform tests are not the program's logic, so a reviewer who skips them has missed nothing. */
function isOffLimits(node: SyntaxNode, { syntax, idioms }: Language): boolean {
  const { kinds } = syntax;
  if (syntax.isExempt(node)) return true;
  if (hasKind(node, kinds.call)) return idioms.logging.test(syntax.readCall(node).callee);
  const test = hasKind(node, [...kinds.comparison, ...kinds.logical]) ? node : fieldOf(node, "condition");
  return test !== undefined && idioms.platformTest.test(test.text());
}
