// Reads the tests that an input flows into, for values that pass them.

import { fieldOf, kindOf, type MaybeNode, partsOf, type SyntaxNode } from "../../../../language/node.ts";
import { isHarmlessRaise } from "../../../targets/harmless-reply.ts";
import { isRaising } from "../../../targets/statements.ts";
import { inferInputType } from "../input-type.ts";
import { type Literal, listLiterals, type NamedValues, resolveName } from "../literals.ts";
import type { Choice } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";
import { samplePattern } from "./pattern-text.ts";

const MAX_TESTS = 60;
const MAX_LENGTH = 256;
const LENGTH = /^len\(|\.(?:length|byteLength)$/;
/** The expression takes the end of a name, such as its extension. */
const ENDING = /splitext|extname|\.suffix|rsplit|rpartition|\.pop\(\)|\[-1\]/;

/** Values that the guards of an input suggest. Whether a guard wants or refuses such a value is found by trying it. */
export function readGuards(shape: Shape, values: NamedValues): Choice[] {
  const choices = [...shape.tests].slice(0, MAX_TESTS).flatMap((test) => readTest(test, shape, values));
  const affixes = choices.flatMap(({ around }) => (around ? [around] : []));
  const prefix = affixes.find(([before, after]) => before && !after)?.[0];
  const suffix = affixes.find(([before, after]) => after && !before)?.[1];
  return prefix && suffix ? [withAffixes(prefix, suffix), ...choices] : choices;
}

function readTest(test: SyntaxNode, shape: Shape, values: NamedValues): Choice[] {
  const kind = kindOf(test);
  const members = (node: MaybeNode) => listLiterals(node, values);
  if (/_statement$/.test(kind)) {
    const cases = partsOf(fieldOf(test, "body")).map((each) => fieldOf(each, "value") ?? partsOf(each)[0]);
    return cases.flatMap(members).map(exactly);
  }
  if (kind.startsWith("subscript")) return members(fieldOf(test, "value", "object")).map(exactly);
  if (/^(?:call|new_)/.test(kind)) return readCall(test, values);
  const operator = test.children()[1]?.text() ?? "";
  if (!/^(?:[=!]==?|[<>]=?|in|not(?: in)?)$/.test(operator)) return [];
  const sides = partsOf(test);
  const literals = sides.flatMap(members);
  const texts = literals.filter((literal) => typeof literal === "string");
  const numbers = literals
    .filter((literal) => typeof literal === "number")
    .flatMap((number) => (/[<>]/.test(operator) ? [number + 1, number - 1] : [number]));
  const type = inferInputType(shape);
  if (sides.some((side) => LENGTH.test(side.text()))) {
    // Text that is over an upper limit would only be refused, which shows nothing.
    const isUpperLimit = operator.startsWith(">") && LENGTH.test(sides[0]?.text() ?? "") && leadsToRefusal(test);
    const wanted = isUpperLimit ? [Math.min(...numbers)] : numbers;
    const lengths = wanted.filter((length) => length > 0 && length <= MAX_LENGTH);
    return type === "text"
      ? lengths.flatMap((length) => [{ value: "a".repeat(length) }, { value: "1".repeat(length) }])
      : [];
  }
  if (/^typeof /.test(test.text())) return [];
  // As in `"@" in address`.
  if (/^(?:in|not)/.test(operator) && kindOf(sides[0]) === "string") return texts.map((text) => containing(text, type));
  if (sides.some((side) => ENDING.test(resolveName(side, values)?.text() ?? "")))
    return texts.map((text) => withAffixes("", text.replace(/^\.?/, ".")));
  if (shape.traits.has("url")) return texts.map(asPartOfUrl);
  const amounts = shape.traits.has("digits") ? numbers.map(String) : type === "text" && shape.type ? [] : numbers;
  return [...texts, ...amounts].map(exactly);
}

/** Whether it is the whole condition of an `if` whose branch only raises an error. */
function leadsToRefusal(test: SyntaxNode): boolean {
  const statement = test.ancestors().find((node) => kindOf(node) !== "parenthesized_expression");
  const branch = kindOf(statement) === "if_statement" ? fieldOf(statement, "consequence") : undefined;
  const first = kindOf(branch).endsWith("block") ? partsOf(branch)[0] : branch;
  return first !== undefined && isRaising(first) && isHarmlessRaise(first);
}

function readCall(call: SyntaxNode, values: NamedValues): Choice[] {
  const callee = fieldOf(call, "function");
  const method = fieldOf(callee, "attribute", "property")?.text() ?? "";
  const [receiver, [first]] = [fieldOf(callee, "object"), partsOf(fieldOf(call, "arguments"))];
  const texts = listLiterals(first, values).filter((literal) => typeof literal === "string");
  if (/^startswith$|^removeprefix$/i.test(method)) return texts.map((text) => withAffixes(text, ""));
  if (/^endswith$/i.test(method)) return texts.map((text) => withAffixes("", text));
  if (/^(?:r?split|r?partition|index|indexOf)$/.test(method))
    return texts.flatMap((text) => [containing(text, "text"), { value: ["1", "2", "3"].join(text) }]);
  if (/^is(?:digit|numeric|decimal)$/.test(method)) return [exactly("2")];
  if (/^(?:fullmatch|match|search|test|exec|findall|finditer|matchAll)$/.test(method)) {
    const pattern = readPattern(receiver, values) ?? readPattern(first, values);
    // In JavaScript, `match` is a method of the text, and matches anywhere.
    const start = kindOf(call) === "call" && /match$/.test(method);
    const choice = pattern === undefined ? undefined : samplePattern(pattern, { start, end: method === "fullmatch" });
    return choice ? [choice] : [];
  }
  if (callee?.text() === "Object.hasOwn") return texts.map(exactly);
  if (!/^(?:get|has|includes|hasOwnProperty)$/.test(method)) return [];
  const members = listLiterals(receiver, values);
  if (members.length === 0) return method === "includes" ? texts.map((text) => containing(text, "text")) : [];
  const isEnding = ENDING.test(resolveName(first, values)?.text() ?? "");
  return members.map((member) => (isEnding ? withAffixes("", String(member).replace(/^\.?/, ".")) : exactly(member)));
}

/** The source of a regular expression: a literal, a string, or a call that compiles one. */
function readPattern(written: MaybeNode, values: NamedValues, isArgument = false): string | undefined {
  const node = resolveName(written, values);
  if (kindOf(node) === "regex") return fieldOf(node, "pattern")?.text();
  if (!isArgument && /compile$|^RegExp$/.test(fieldOf(node, "function", "constructor")?.text() ?? ""))
    return readPattern(partsOf(fieldOf(node, "arguments"))[0], values, true);
  const [, raw, , body] = /^(r?)b?("""|'''|"|')(.*)\2$/s.exec(node?.text().slice(0, 2000) ?? "") ?? [];
  return raw ? body : body?.replaceAll("\\\\", "\\");
}

function exactly(value: Literal): Choice {
  return { value, isStrict: true };
}

function withAffixes(prefix: string, suffix: string): Choice {
  return { value: `${prefix}${prefix.endsWith("://") ? "site.invalid" : "ada"}${suffix}`, around: [prefix, suffix] };
}

function containing(text: string, type: string): Choice {
  if (type === "mapping" || type === "record") return { value: { [text]: "ada" } };
  return type === "list" ? { value: [text] } : { value: `ada${text}ada`, around: [`ada${text}`, ""] };
}

/** The text is what some part of a parsed URL is compared with. */
function asPartOfUrl(text: string): Choice {
  if (text.includes(".")) return { value: `https://${text}/page` };
  return {
    value: text.startsWith("/") ? `https://site.invalid${text}` : `${text.replace(/:$/, "")}://site.invalid/page`,
  };
}
