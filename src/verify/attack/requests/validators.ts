// Finds the inputs that a handler leaves to a validator, which the framework knows nothing about.
import { fieldOf, kindOf, nodesOfKind, partsOf, type SyntaxNode } from "../../../language/node.ts";
import type { Part } from "./frameworks.ts";
import type { Declaration } from "./project-code.ts";
import type { Declared, Schema } from "./schema.ts";

/** A Django form or serializer, a pydantic model, or a zod, Joi or Yup object. */
export interface Validator {
  /** What the code calls it, or the start of its text if it has no name. */
  name: string;
  /** Where its fields go if the code does not show that. */
  part: Part;
  fields: Map<string, Declared>;
}

/** Each matches a field's declaration, in any of the libraries. */
const TYPES: [RegExp, Schema][] = [
  [/^[\w.]*(?:File|Image)Field\(/, { format: "binary" }],
  [/^[\w.]*List\w*\(|^\w+\.array\(|^list\b/, { type: "array" }],
  [/^[\w.]*(?:Dict|JSON)Field\(|^\w+\.record\(|^dict\b/, { type: "object" }],
  [
    /^[\w.]*(?:Integer|Float|Decimal|PrimaryKeyRelated|ModelChoice)(?:Field)?\(|^[\w.]+\.number\(|^(?:int|float)\b/,
    { type: "integer" },
  ],
  [/^[\w.]*Boolean(?:Field)?\(|^[\w.]+\.boolean\(|^bool\b/, { type: "boolean" }],
  [/Email(?:Field|Str)|\.email\(/, { type: "string", format: "email" }],
  [/URLField|HttpUrl|\.ur[il]\(/, { type: "string", format: "uri" }],
  [/UUID|\.uuid\(/, { type: "string", format: "uuid" }],
  [/DateTimeField|\.datetime\(/, { type: "string", format: "date-time" }],
  [/DateField|\.date\(/, { type: "string", format: "date" }],
  [/CharField|\.string\(|^str\b/, { type: "string" }],
];
const OPTIONAL = /required=False|\.(?:optional|nullish|default)\(|\bNone\b/;
const CHAIN = /\b(body|check|query|param|header|cookie)\(\s*['"]([\w-]+)['"]/g;
const CHAIN_PARTS: Record<string, Part> = { query: "query", param: "params", header: "headers", cookie: "cookies" };

export function findValidators(used: Declaration[], isPython: boolean): Validator[] {
  return used.flatMap((each) => (isPython ? readClass(each, used) : [...readObjects(each), ...readChains(each.text)]));
}

/** The fields of express-validator, such as `body("email").isEmail()`. */
export function readChains(text: string): Validator[] {
  return [...text.matchAll(CHAIN)].flatMap(({ 1: kind = "", 2: name = "", index }) => {
    if (text[index - 1] === ".") return [];
    const fields = new Map([[name, { schema: {}, required: false }]]);
    return [{ name: `${kind}(`, part: CHAIN_PARTS[kind] ?? "json", fields }];
  });
}

function readClass({ kind, name, node, text }: Declaration, used: Declaration[]): Validator[] {
  const bases = fieldOf(node, "superclasses")?.text() ?? "";
  if (kind !== "class" || !/Form\b|Serializer\b|Schema\b|BaseModel\b/.test(bases)) return [];
  const listed = /\bfields *= *[[(]([^\])]*)/.exec(text)?.[1]?.match(/\w+/g) ?? [];
  const modelName = /\bmodel *= *(\w+)/.exec(text)?.[1];
  const model = used.find((each) => each.kind === "class" && each.name === modelName);
  const inModel = model ? readMembers(model.node) : new Map<string, string>();
  const inherited = /\bfields *= *['"]__all__/.test(text) ? [...inModel.keys()] : listed;
  const members = new Map([
    ...inherited.map((field) => [field, inModel.get(field) ?? ""] as const),
    ...readMembers(node),
  ]);
  const fields = [...members].filter(([, written]) => !written.includes("read_only=True"));
  const part = /Form\b/.test(bases) ? "form" : "json";
  return [{ name, part, fields: new Map(fields.map(([field, written]) => [field, readField(written)])) }];
}

/** The text that declares each field of a Python class. */
function readMembers(type: SyntaxNode): Map<string, string> {
  const assignments = partsOf(fieldOf(type, "body")).flatMap((statement) => partsOf(statement).slice(0, 1));
  return new Map(
    assignments.flatMap((node) => {
      const [annotation, value = ""] = [fieldOf(node, "type")?.text(), fieldOf(node, "right")?.text()];
      if (kindOf(node) !== "assignment" || (!annotation && !/^[\w.]*(?:[fF]ield|Serializer)[\w.]*\(/.test(value)))
        return [];
      return [[fieldOf(node, "left")?.text() ?? "", annotation ? `${annotation} ${value}` : value]];
    }),
  );
}

function readObjects({ name, kind, node, text }: Declaration): Validator[] {
  if (!/\.(?:strictO|o)bject\(/.test(text)) return [];
  const call = nodesOfKind(node, ["call_expression"]).find(isObjectSchema);
  if (!call) return [];
  return [{ name: kind === "value" ? name : call.text().slice(0, 20), part: "json", fields: readProperties(call) }];
}

function isObjectSchema(call: SyntaxNode): boolean {
  return /^\w+\s*\.(?:strictO|o)bject$/.test(fieldOf(call, "function")?.text() ?? "");
}

function readProperties(call: SyntaxNode): Map<string, Declared> {
  const pairs = partsOf(partsOf(fieldOf(call, "arguments"))[0]).filter((pair) => kindOf(pair) === "pair");
  return new Map(
    pairs.map((pair) => {
      const name = fieldOf(pair, "key")?.text().replace(/['"]/g, "") ?? "";
      const declared = readField(fieldOf(pair, "value")?.text() ?? "");
      const inner = nodesOfKind(pair, ["call_expression"]).find(isObjectSchema);
      if (!inner) return [name, declared];
      const properties = Object.fromEntries([...readProperties(inner)].map(([key, { schema }]) => [key, schema]));
      const object = { type: "object", properties, required: Object.keys(properties) };
      return [
        name,
        { ...declared, schema: declared.schema.type === "array" ? { type: "array", items: object } : object },
      ];
    }),
  );
}

function readField(written: string): Declared {
  const schema = { ...TYPES.find(([pattern]) => pattern.test(written))?.[1] };
  const isNumber = schema.type === "integer";
  const [low, high] = [/(?:min_(?:value|length)=|\.min\()(\d+)/, /(?:max_(?:value|length)=|\.max\()(\d+)/].map(
    (pattern) => pattern.exec(written)?.[1],
  );
  if (low) schema[isNumber ? "minimum" : "minLength"] = Number(low);
  if (high) schema[isNumber ? "maximum" : "maxLength"] = Number(high);
  const choices = /(?:choices=|\.(?:enum|valid|literal|oneOf)\(|Literal\[)([^\]]{0,300})/.exec(written)?.[1];
  const named = [...(choices ?? "").matchAll(/['"]([\w.-]+)['"]/g)].map((match) => match[1]);
  if (named.length > 0) schema.enum = named;
  return { schema, required: !OPTIONAL.test(written) };
}
