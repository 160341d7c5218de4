// Reads the JSON Schemas that routes declare their inputs with.
import { isRecord } from "../../../input/json.ts";
import { fieldFlow, flowOf, newShape, partFlow, type Shape } from "../payloads/shape.ts";

export type Schema = Record<string, unknown>;

/** What is declared about one input. */
export interface Declared {
  schema: Schema;
  required: boolean;
  examples?: unknown[];
}

const MAX_DEPTH = 4;
const TYPES: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  array: "list",
  object: "dict",
};
const FORMATS: Record<string, string> = {
  email: "ada@example.com",
  uri: "https://site.invalid/page",
  url: "https://site.invalid/page",
  uuid: "3f2b8c1e-5a47-4d09-9c63-7e1a0b4d2f58",
  uuid4: "3f2b8c1e-5a47-4d09-9c63-7e1a0b4d2f58",
  date: "2024-01-02",
  "date-time": "2024-01-02T03:04:05Z",
  time: "03:04:05",
  hostname: "site.invalid",
  ipv4: "192.0.2.1",
};

export function ensureField(owner: Shape, name: string): Shape {
  return fieldFlow(flowOf(owner), name).shape ?? newShape(name);
}

/** Gives a shape the type and the parts that are declared for it, and notes each in `all`. */
export function declare(all: Map<Shape, Declared>, shape: Shape, declared: Declared, depth = 0): void {
  const schema = chooseAlternative(declared.schema);
  all.set(shape, { ...declared, schema });
  const type = String([schema.type].flat().find((each) => each !== "null"));
  shape.type = TYPES[type] ?? shape.type;
  // The framework refuses any payload for these.
  if (schema.enum || "const" in schema || /^(?:uuid|date|time|ipv)/.test(String(schema.format)))
    shape.traits.add("constant");
  if (depth >= MAX_DEPTH) return;
  const required = [schema.required].flat();
  for (const [name, inner] of Object.entries(isRecord(schema.properties) ? schema.properties : {})) {
    if (isRecord(inner))
      declare(all, ensureField(shape, name), { schema: inner, required: required.includes(name) }, depth + 1);
  }
  const item = isRecord(schema.items) && partFlow(flowOf(shape), "item").shape;
  if (item && isRecord(schema.items)) declare(all, item, { schema: schema.items, required: true }, depth + 1);
}

/** The values that the declaration itself names. */
export function listDeclaredValues({ schema, examples = [] }: Declared): unknown[] {
  const named = [schema.const, schema.default, ...[schema.enum, schema.examples, schema.example].flat()];
  return [...examples, ...named].filter((value) => value !== undefined && value !== null && value !== "");
}

/** Values of the declared type and format, within its limits. */
export function makeTypedValues({ type, format, ...limits }: Schema): unknown[] {
  const types = [type].flat();
  if (types.includes("boolean")) return [true, false];
  if (types.includes("integer") || types.includes("number")) {
    const low = Number(limits.minimum ?? Number(limits.exclusiveMinimum ?? Number.NEGATIVE_INFINITY) + 1);
    const high = Number(limits.maximum ?? Number(limits.exclusiveMaximum ?? Number.POSITIVE_INFINITY) - 0.5);
    return [1, 2].map((value) => Math.min(Math.max(value, low), high));
  }
  return Object.hasOwn(FORMATS, String(format)) ? [FORMATS[String(format)]] : [];
}

/** The text, padded or cut to the declared length. */
export function fitLength(text: string, { minLength, maxLength }: Schema): string {
  return text
    .padEnd(Math.min(Number(minLength ?? 0), 1000), "a")
    .slice(0, Number(maxLength ?? Number.POSITIVE_INFINITY));
}

function chooseAlternative(schema: Schema): Schema {
  const { anyOf, oneOf, allOf, ...own } = schema;
  const first = [anyOf, oneOf, allOf].flat().find((each) => isRecord(each) && each.type !== "null");
  return isRecord(first) ? { ...own, ...chooseAlternative(first) } : own;
}
