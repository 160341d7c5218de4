// Reads what the project's own code passes to a helper, so that the helper is not blamed for a call that nothing makes.
import { fieldOf, kindOf, listDescendants, nodesOfKind, partsOf, type SyntaxNode } from "../../../language/node.ts";
import type { Target } from "../../target.ts";
import type { Application } from "../requests/index.ts";
import { type Declaration, listWords, type ProjectCode } from "../requests/project-code.ts";

const MAX_FILES = 20;
const MAX_STEPS = 4;
const MAX_EXPRESSION = 400;
const LITERAL = /^(?:string|concatenated_string|template_string|number|integer|float|true|false|none|null|undefined)$/;
const JOINED = /^(?:binary_(?:expression|operator)|boolean_operator|parenthesized_expression|array|list|tuple)$/;
/** Calls that give a number, a fresh id, or a text of listed characters alone. */
const CONVERSION = /^(?:int|float|len|Number|parseInt|parseFloat|Date\.now|(?:\w+\.)?(?:uuid4|randomUUID|token_hex))$/;
const KEEPS_LISTED =
  /\.replace(?:All)?\(\/\[\^[\w\\. -]+\]\+?\/\w*g\w*, ?['"`][\w-]?['"`]\)$|^re\.sub\(r?['"]\[\^[\w\\. -]+\]\+?['"], ?['"][\w-]?['"],/;

/** A pattern may let more through than its author meant, so a parameter that only a pattern guards is not known safe. */
export type Check = "fixed" | "pattern";

/**
 * The parameters to which every caller gives a constant or a checked value. None for a function that a library offers,
 * since its callers are unknown, or for one that is handed on as a value.
 */
export function findCheckedParameters({ code, frameworks }: Application, target: Target): Map<string, Check> {
  const name = target.name.split(".").at(-1) ?? "";
  const isOffered = isExported(name, target, code) && frameworks.length === 0;
  const calls = isOffered || /^\s*@(?!staticmethod|classmethod)/.test(target.source) ? [] : findCalls(code, name);
  const checks = new Map<string, Check>();
  for (const [position, parameter] of target.parameters.entries()) {
    if (calls.length === 0 || !/^(?:positional|keyword)$/.test(parameter.kind)) continue;
    const check = (["fixed", "pattern"] as const).find((each) =>
      calls.every(({ call, caller }) => {
        const value = findArgument(call, parameter.name, position);
        return value === undefined || isChecked(value, caller, each, 0);
      }),
    );
    if (check) checks.set(parameter.name, check);
  }
  return checks;
}

function isExported(name: string, { file, form, language }: Target, { sources }: ProjectCode): boolean {
  if (/^(?:_(?!_)|#)/.test(name)) return false;
  if (language === "python" || form !== "function") return true;
  const exported = (sources.get(file) ?? "").match(/\bexports?\b(?:\s*=?\s*\{[^}]{0,2000}|.{0,200})/g) ?? [];
  return exported.some((text) => listWords(text).includes(name));
}

/** Empty if the name is also used in any other way than to define, import, export or call the function. */
function findCalls(code: ProjectCode, name: string): { call: SyntaxNode; caller: Declaration }[] {
  const files = [...code.sources].filter(([, source]) => source.includes(name)).map(([file]) => file);
  if (files.length > MAX_FILES) return [];
  const calls = [];
  for (const file of files) {
    const root = code.listDeclarations(file)[0]?.node.ancestors().at(-1);
    if (!root) return [];
    const kinds = code.language === "python" ? ["identifier"] : ["identifier", "property_identifier"];
    for (const word of nodesOfKind(root, kinds).filter((node) => node.text() === name)) {
      const parent = word.parent();
      const callee = parent && /^(?:attribute|member_expression)$/.test(kindOf(parent)) ? parent : word;
      const call = callee.parent();
      if (call && fieldOf(call, "function")?.id() === callee.id()) {
        const around = new Set(call.ancestors().map((each) => each.id()));
        const caller = code
          .listDeclarations(file)
          .findLast(({ kind, node }) => kind === "function" && around.has(node.id()));
        // A call outside any function is often only a demonstration.
        if (caller) calls.push({ call, caller });
      } else if (/^(?:argument|keyword_argument|array|list|pair)/.test(kindOf(call))) return [];
    }
  }
  return calls;
}

/** Undefined if the call leaves the parameter to its default. A spread stands for any parameter. */
function findArgument(call: SyntaxNode, name: string, position: number): SyntaxNode | undefined {
  const given = partsOf(fieldOf(call, "arguments"));
  const named = given.find((each) => kindOf(each) === "keyword_argument" && fieldOf(each, "name")?.text() === name);
  if (named) return fieldOf(named, "value");
  const spread = given.find((each) => /splat|spread/.test(kindOf(each)));
  return spread ?? given.filter((each) => kindOf(each) !== "keyword_argument")[position];
}

function isChecked(value: SyntaxNode, caller: Declaration, check: Check, steps: number): boolean {
  const [kind, text] = [kindOf(value), value.text()];
  if (steps > MAX_STEPS || text.length > MAX_EXPRESSION) return false;
  const areChecked = (parts: SyntaxNode[]) => parts.every((part) => isChecked(part, caller, check, steps + 1));
  if (LITERAL.test(kind)) {
    const holes = partsOf(value).filter((part) => /interpolation|substitution|^string$/.test(kindOf(part)));
    return areChecked(holes.flatMap((hole) => (kindOf(hole) === "string" ? hole : partsOf(hole).slice(0, 1))));
  }
  if (JOINED.test(kind)) return areChecked(partsOf(value));
  if (/^call/.test(kind)) return CONVERSION.test(fieldOf(value, "function")?.text() ?? "") || KEEPS_LISTED.test(text);
  if (kind !== "identifier") return false;
  if (/^[A-Z][A-Z\d_]+$/.test(text) || isGuarded(text, value, caller, check)) return true;
  const kinds = /^(?:variable_declarator|(?:augmented_)?assignment(?:_expression)?)$/;
  const assigned = listDescendants(caller.node)
    .filter((node) => kinds.test(kindOf(node)) && fieldOf(node, "name", "left")?.text() === text)
    .map((node) => fieldOf(node, "value", "right") ?? node);
  const isParameter = listWords(fieldOf(caller.node, "parameters", "parameter")?.text() ?? "").includes(text);
  return !isParameter && assigned.length > 0 && areChecked(assigned);
}

/** Whether the caller has already left unless the variable is in a list or matches a pattern as a whole. */
function isGuarded(variable: string, use: SyntaxNode, caller: Declaration, check: Check): boolean {
  const name = variable.replaceAll("$", "\\$");
  const refusal = new RegExp(
    String.raw`!(?:[\w.]+|\[[^\]]*\]|/\^[^/]*\$/\w*)\.(?:test|includes|has)\(${name}\)|\b${name} not in |\bnot (?:[\w.]+\.fullmatch\((?:.*, )?${name}\)|${name}\.is(?:alnum|alpha|digit|identifier)\(\))`,
  );
  return nodesOfKind(caller.node, ["if_statement"]).some((branch) => {
    const condition = fieldOf(branch, "condition")?.text().slice(0, MAX_EXPRESSION) ?? "";
    return (
      branch.range().end.index <= use.range().start.index &&
      refusal.test(condition) &&
      (check === "pattern" || !/\.(?:test|fullmatch)\(/.test(condition)) &&
      !/&&|\band\b/.test(condition) &&
      /\b(?:return|raise|throw|abort|continue)\b/.test(fieldOf(branch, "consequence")?.text() ?? "")
    );
  });
}
