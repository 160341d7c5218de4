import { fieldOf, hasSyntaxError, kindOf, nodesOfKind, type Parse, type SyntaxNode } from "../language/syntax.ts";
import { type Random, shuffled } from "../stats/random.ts";
import { excerptOf } from "./excerpt.ts";
import type { Code, Operator } from "./operator.ts";
import { OPERATORS } from "./operators.ts";

/** One mutation, ready for a spec. */
export interface Site {
  operator: string;
  /** Where `find` starts. */
  start: number;
  find: string;
  replace: string;
  why: string;
  /** In the clean file. A deletion's reach to its non-blank neighbours, as its hits do. */
  lines: [number, number];
}

const NO_BEHAVIOUR =
  /^(?:type|type_annotation|type_alias_declaration|interface_declaration|ambient_declaration|enum_declaration|decorator|assert_statement|throw_statement|raise_statement|import_statement)$/;
const LOGGING = /^(?:(?:this|self)\.)?_?(?:console|log|logger|logging|debug|warn|warnings|print|assert|invariant)\b/i;
/** Tests of the platform, of which one side never runs. */
const PLATFORM =
  /__name__|TYPE_CHECKING|sys\.(?:version|platform)|require\.main|import\.meta|NODE_ENV|process\.platform|typeof (?:module|define|exports|window|self|global|Symbol)/;

/** The nodes that each operator may be able to change, in random order. Few are ever asked about, which saves time. */
export function leadsOf(code: Code, random: Random): Map<Operator, SyntaxNode[]> {
  const family = code.language === "python" ? "python" : "script";
  return new Map(
    OPERATORS.map((operator) => [operator, shuffled(nodesOfKind(code.root, operator.kinds[family]), random)]),
  );
}

export function siteOf(operator: Operator, node: SyntaxNode, code: Code): Site | undefined {
  const mutation = operator.mutate(node, code);
  if (!mutation || [node, ...node.ancestors()].some(isBeside)) return undefined;
  const { start, end } = node.range();
  const excerpt = excerptOf(code.text, mutation, [start.index, end.index]);
  return excerpt && { operator: operator.name, why: mutation.why, ...excerpt };
}

export function stillParses(site: Site, { language, text }: Code, parse: Parse): boolean {
  const mutant = text.slice(0, site.start) + site.replace + text.slice(site.start + site.find.length);
  return !hasSyntaxError(parse(language, mutant));
}

/** Types, messages and platform tests lie beside what the program does, and no reviewer would be blamed for them. */
function isBeside(node: SyntaxNode): boolean {
  const kind = kindOf(node);
  if (NO_BEHAVIOUR.test(kind)) return true;
  if (/^call/.test(kind)) return LOGGING.test(fieldOf(node, "function")?.text() ?? "");
  const test = /^(?:binary_expression|comparison_operator|boolean_operator)$/.test(kind)
    ? node
    : fieldOf(node, "condition");
  return test !== undefined && PLATFORM.test(test.text());
}
