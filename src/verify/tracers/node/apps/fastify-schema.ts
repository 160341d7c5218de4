import type { RouteField } from "../../../request.ts";
import { field } from "../hook.ts";
import { isObject } from "../value.ts";
import { callMethod } from "./packages.ts";

type Schema = RouteField["schema"];

const MAX_DEPTH = 12;
const PLACES = { params: "params", querystring: "query", headers: "headers" } as const;

/** The inputs that a route's `schema` declares. `shared` holds the schemas of `addSchema`, by their ids. */
export function readSchemaFields(declared: unknown, shared: unknown): RouteField[] {
  const read = (key: string): Schema | undefined => {
    const written = field(declared, key) ?? (key === "querystring" ? field(declared, "query") : undefined);
    const schema = toJsonSchema(field(field(field(written, "content"), "application/json"), "schema") ?? written);
    return isObject(schema) ? (resolveReferences(schema, schema, shared, 0) as Schema) : undefined;
  };
  const named = Object.entries(PLACES).flatMap(([key, place]) => {
    const { properties = {}, required } = read(key) ?? {};
    return Object.entries(properties as Record<string, unknown>).map(([name, schema]) => ({
      in: place,
      name,
      required: Array.isArray(required) && required.includes(name),
      schema: isObject(schema) ? (schema as Schema) : {},
    }));
  });
  const body = read("body");
  return body ? [...named, { in: "json", name: "", required: true, schema: body }] : named;
}

/** A route may hold a schema of fluent-json-schema or of Zod. One that cannot be converted declares nothing. */
function toJsonSchema(written: unknown): unknown {
  if (field(written, "isFluentSchema")) return callMethod(written, "valueOf");
  if (!field(written, "safeParse")) return written;
  try {
    return callMethod(written, "toJSONSchema", { io: "input", unrepresentable: "any" });
  } catch {
    return {};
  }
}

function resolveReferences(value: unknown, document: unknown, shared: unknown, depth: number): unknown {
  if (!isObject(value)) return value;
  const resolve = (each: unknown): unknown => resolveReferences(each, document, shared, depth + 1);
  if (Array.isArray(value)) return depth > MAX_DEPTH ? [] : value.map(resolve);
  if (depth > MAX_DEPTH) return {};
  const reference = field(value, "$ref");
  if (typeof reference !== "string")
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, resolve(each)]));
  const [id, pointer = ""] = reference.split("#");
  const holder = id ? toJsonSchema(field(shared, id)) : document;
  return resolveReferences(pointer.split("/").slice(1).reduce(field, holder) ?? {}, holder, shared, depth + 1);
}
