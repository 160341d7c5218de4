// Reads the types that a project declares, and makes values of them.
import type { RuntimeName } from "../../../language/definition.ts";
import { fieldOf, hasToken, kindOf, partsOf, type SyntaxNode } from "../../../language/node.ts";
import type { Target } from "../../target.ts";
import { parseLiteral } from "./literals.ts";
import type { Shape } from "./shape.ts";

type Field = { name: string; type: string; isOptional: boolean };
/** A TypeScript enum counts as an alias for the union of its values. `members` are those of a Python enum. */
type Declared = { alias: string } | { fields: Field[] } | { members: unknown[] } | { isClass: true };
export type DeclaredTypes = Map<string, Declared>;

const MAX_DEPTH = 4;
const NOTHING = /^(?:None|null|undefined|void|never)$/;
const SAMPLES: [RegExp, unknown][] = [
  [/^(?:str|string|any|unknown|Any)$/, "ada"],
  [/^(?:int|float|number)$/, 2],
  [/^bool(?:ean)?$/, false],
  [/^(?:bytes|Buffer|Uint8Array)$/, { $bytes: "ada" }],
  [/^(?:pathlib\.)?Path$/, { $path: "ada.txt" }],
  [/^(?:[Dd]ict|(?:Mutable)?Mapping|Record|object)\b|^\{/, {}],
  [/^(?:Callable|Function)\b|^\(.*=>/s, { $recorder: {} }],
];
const READERS: Record<RuntimeName, (statement: SyntaxNode, file: string) => Declared | undefined> = {
  python: readPythonType,
  javascript: readTypeScriptType,
};

export function readDeclaredTypes(modules: SyntaxNode[], { language, file }: Target): DeclaredTypes {
  const statements = modules.flatMap(partsOf).map((node) => {
    if (kindOf(node) === "expression_statement") return partsOf(node)[0] ?? node;
    return fieldOf(node, "declaration", "definition") ?? node;
  });
  return new Map(
    statements.flatMap((node) => {
      const declared = READERS[language](node, file);
      return declared ? [[fieldOf(node, "name", "left")?.text() ?? "", declared] as const] : [];
    }),
  );
}

/** Gives the fields of a shape their declared types, and marks what can hold only one of a few literals as constant. */
export function applyDeclaredType(shape: Shape, types: DeclaredTypes): void {
  const choices = listAlternatives(shape.type ?? "", types);
  if (isClosedType(shape.type ?? "", types)) shape.traits.add("constant");
  for (const declared of choices.map((choice) => types.get(choice))) {
    for (const { name, type } of declared && "fields" in declared ? declared.fields : []) {
      const field = shape.fields.get(name);
      if (!field || field.type) continue;
      field.type = type;
      applyDeclaredType(field, types);
    }
  }
}

/** Whether an annotation allows only literals and the members of enums. */
export function isClosedType(written: string, types: DeclaredTypes): boolean {
  const choices = listAlternatives(written, types);
  const isFixed = (choice: string) => parseLiteral(choice) !== undefined || "members" in (types.get(choice) ?? {});
  return choices.length > 0 && choices.every(isFixed);
}

/** One value for each alternative of an annotation. */
export function sampleType(written: string, types: DeclaredTypes, depth = 0): unknown[] {
  if (depth > MAX_DEPTH) return [];
  return listAlternatives(written, types).flatMap((type): unknown[] => {
    const literal = parseLiteral(type);
    if (literal !== undefined) return [literal];
    const item = /^(?:readonly )?(.*)\[\]$|^(?:[Ll]ist|Sequence|Iterable|(?:Readonly)?Array)[[<](.*)[\]>]$/s.exec(type);
    if (item) return [sampleType(item[1] ?? item[2] ?? "", types, depth + 1).slice(0, 1)];
    const known = SAMPLES.find(([pattern]) => pattern.test(type));
    if (known) return [known[1]];
    const name = /^[\w.]*/.exec(type)?.[0] ?? "";
    const declared = types.get(name);
    if (declared && "members" in declared) return declared.members;
    if (declared && "fields" in declared) {
      const required = declared.fields.filter(({ isOptional }) => !isOptional);
      return [
        Object.fromEntries(required.map((field) => [field.name, sampleType(field.type, types, depth + 2)[0] ?? null])),
      ];
    }
    return /(?:^|\.)(?:[A-Z]\w+|date|datetime|timedelta)$/.test(name) ? [{ $instance: { type: name } }] : [];
  });
}

/** The members of a union, with aliases replaced by what they stand for, and without the types that mean nothing. */
function listAlternatives(written: string, types: DeclaredTypes, depth = 0): string[] {
  if (depth > MAX_DEPTH) return [];
  // Python may put a whole annotation in quotes. Inside `Literal` or an alias, quotes mean text.
  const unquoted = depth === 0 ? written.replace(/^"([^"]*)"$|^'([^']*)'$/, "$1$2") : written;
  return splitOutsideBrackets(unquoted, "|").flatMap((type) => {
    const [, wrapper, inner = ""] =
      /^(?:\w+\.)?(Optional|Union|Literal|Annotated|Readonly)[[<](.*)[\]>]$/s.exec(type) ?? [];
    const declared = types.get(type);
    if (declared && "alias" in declared) return listAlternatives(declared.alias, types, depth + 1);
    if (!wrapper) return NOTHING.test(type) ? [] : [type];
    const parts = splitOutsideBrackets(inner, ",").slice(0, wrapper === "Annotated" ? 1 : undefined);
    return parts.flatMap((part) => listAlternatives(part, types, wrapper === "Literal" ? depth + 1 : depth));
  });
}

function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of text.slice(0, 2000).match(/"[^"]*"|'[^']*'|=>|./gs) ?? []) {
    if (/^[[({<]$/.test(token)) depth++;
    if (/^[\])}>]$/.test(token)) depth--;
    if (token === separator && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter((part) => part !== "");
}

function readPythonType(node: SyntaxNode, file: string): Declared | undefined {
  const value = fieldOf(node, "right")?.text() ?? "";
  if (/^(?:\w+\.)?(?:Literal|Union|Optional|Annotated|[Dd]ict|[Ll]ist|Mapping|Sequence)\[|^\w+ \| /.test(value))
    return { alias: value };
  if (kindOf(node) !== "class_definition") return undefined;
  const bases = fieldOf(node, "superclasses")?.text() ?? "";
  const members = partsOf(fieldOf(node, "body")).flatMap(partsOf);
  if (/\bTypedDict\b/.test(bases)) return { fields: members.flatMap((member) => readField(member, "left")) };
  if (!/(?:Enum|Choices)\b/.test(bases)) return { isClass: true };
  const names = members.flatMap((member) => fieldOf(member, "left")?.text() ?? []);
  return { members: names.map((name) => ({ $get: `${file}::${fieldOf(node, "name")?.text()}.${name}` })) };
}

function readTypeScriptType(node: SyntaxNode): Declared | undefined {
  const body = fieldOf(node, "body", "value");
  if (/class_declaration$/.test(kindOf(node))) return { isClass: true };
  if (kindOf(node) === "enum_declaration")
    return {
      alias: partsOf(body)
        .map((member, index) => fieldOf(member, "value")?.text() ?? index)
        .join(" | "),
    };
  if (/^(?:interface_body|object_type)$/.test(kindOf(body)))
    return { fields: partsOf(body).flatMap((member) => readField(member, "name")) };
  return kindOf(node) === "type_alias_declaration" && body ? { alias: body.text() } : undefined;
}

function readField(member: SyntaxNode, nameField: string): Field[] {
  const name = fieldOf(member, nameField)?.text();
  const type =
    kindOf(member) === "method_signature" ? "Function" : fieldOf(member, "type")?.text().replace(/^:\s*/, "");
  if (!name || !type || kindOf(member) === "index_signature") return [];
  return [{ name, type, isOptional: hasToken(member, "?") || type.startsWith("NotRequired") }];
}
