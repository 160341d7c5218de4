// Follows a request through a route's handlers, which adds each field that they read to the request's parts.
import { posix } from "node:path";
import { parameterNodes } from "../../../language/scripting.ts";
import type { Route } from "../../request.ts";
import { followFunction, type Walk } from "../payloads/data-flow.ts";
import { decodedFlow, type Flow, flowOf, newShape, type Shape } from "../payloads/shape.ts";
import type { Framework, Part } from "./frameworks.ts";
import type { Declaration } from "./project-code.ts";
import { ensureField } from "./schema.ts";
import type { Validator } from "./validators.ts";

export type Parts = Record<Part, Shape>;

export interface Handlers {
  route: Route;
  frameworks: Framework[];
  handlers: Declaration[];
  /** The handlers, and what they use. */
  used: Declaration[];
  /** The text around the handlers, where the route is set up. */
  setup: string;
  isPython: boolean;
}

const NOTHING: Flow = { from: [] };
/** These calls of a validator give an object that has the data in one of `RESULT_FIELDS`. Others give the data itself. */
const RETURNS_RESULT = /(?:Form|Serializer|\.safeParse(?:Async)?|\.validate)$/;
const RESULT_FIELDS = ["cleaned_data", "validated_data", "data", "value"];

/** Gives back whether the handlers recurse, and the input that they give to each validator. */
export function followHandlers(
  given: Handlers,
  parts: Parts,
  validators: Validator[],
): { isRecursive: boolean; checked: Map<Validator, Shape> } {
  const checked = new Map<Validator, Shape>();
  const { handlers, used, isPython } = given;
  const request = buildRequestShape(given, parts);
  const functions = used.filter(({ kind, name }) => kind === "function" && name !== "");
  const walk: Walk = {
    functions: new Map(functions.toReversed().map(({ name, node }) => [name, node])),
    moduleNames: new Set(used.flatMap(({ file, name }) => [posix.parse(file).name, name])),
    reached: new Set(),
    stack: [],
    isRecursive: false,
    state: new Map([
      ["request", flowOf(request)],
      ["kwargs", flowOf(parts.params)],
    ]),
    steps: 0,
    line: 0,
    followKnownCall(callee, [first]) {
      if (!first?.shape) return undefined;
      // JSON is YAML too.
      if (callee === "yaml.safe_load") return decodedFlow(first, "json");
      const validator = validators.find(({ name }) => callee === name || callee.startsWith(`${name}.`));
      if (!validator) return undefined;
      const { shape } = first;
      checked.set(validator, shape);
      if (!RETURNS_RESULT.test(callee)) return first;
      return {
        shape: { ...newShape("result"), fields: new Map(RESULT_FIELDS.map((name) => [name, shape])) },
        from: [shape],
      };
    },
  };
  // Flask's request is a global, which any function may read.
  const globals = { walk, names: new Map(isPython ? [["request", flowOf(request)]] : []), returned: [] };
  const readers = isPython ? functions.filter(({ text }) => /\brequest\./.test(text)) : [];
  for (const each of new Set([...handlers, ...readers])) {
    if (each.kind !== "function") continue;
    const parameters = parameterNodes(each.node).map((node) => node.text());
    const args = isPython
      ? parameters
          .filter((text) => !/^(?:self|cls|\*|\/)$/.test(text))
          .map((text) => bindParameter(text, request, parts, handlers.includes(each) ? given.route : undefined))
      : [flowOf(request)];
    walk.stack = [each.name];
    followFunction(walk, each.node, args, globals);
  }
  for (const { name, owner, node } of functions) {
    // The framework calls a form's or a serializer's own checks.
    const validator = validators.find((each) => each.name === owner);
    if (!validator) continue;
    const data = checked.get(validator) ?? parts[validator.part];
    const field = /^validate_(\w+)/.exec(name)?.[1];
    for (const key of RESULT_FIELDS) walk.state.set(key, flowOf(data));
    followFunction(walk, node, [flowOf(field ? ensureField(data, field) : data)], globals);
  }
  return { isRecursive: walk.isRecursive, checked };
}

function buildRequestShape({ frameworks, setup, used }: Handlers, parts: Parts): Shape {
  const request: Shape = { ...newShape("request"), methods: new Map() };
  const isRead = (name: string) => used.some(({ text }) => new RegExp(`\\breq(?:uest)?\\.${name}\\b`).test(text));
  for (const { attributes, methods, headers = {} } of frameworks) {
    for (const [name, part] of Object.entries(attributes)) request.fields.set(name, parts[part]);
    for (const [name, part] of Object.entries(methods)) request.methods?.set(name, parts[part]);
    for (const [name, header] of Object.entries(headers))
      if (isRead(name)) request.fields.set(name, ensureField(parts.headers, header));
  }
  // Multer and Fastify's multipart plugin give the one file of a request without its field's name.
  const [, how, field = "file"] = /\.(single|array)\(\s*['"]([\w-]+)['"]/.exec(setup) ?? [];
  if (isRead("file") || how) {
    const upload = ensureField(parts.uploads, field);
    request.fields.set("file", upload);
    request.methods?.set("file", upload);
    if (how === "array") request.fields.set("files", { ...newShape("files"), item: upload });
  }
  return request;
}

/** What the framework passes for a Python parameter. Nothing for one that the server sets, such as a dependency. */
function bindParameter(written: string, request: Shape, parts: Parts, route: Route | undefined): Flow {
  const [, name = "", type = ""] = /^\**(\w*)\s*(?::\s*([^=]*))?/.exec(written) ?? [];
  if (/\b(?:Http)?Request\b/.test(type) || (name === "request" && type === "")) return flowOf(request);
  if (!route || /\b(?:Depends|Security)\(/.test(written)) return NOTHING;
  if (written.startsWith("**")) return flowOf(route.method === "COMMAND" ? parts.argv : parts.params);
  const alias = /alias=['"]([^'"]+)/.exec(written)?.[1];
  const simplify = (text: string) => text.replace(/^-+/, "").replaceAll("-", "_").toLowerCase();
  const field = route.fields.find((each) => each.name === alias || simplify(each.name) === simplify(name));
  if (field) return flowOf(ensureField(parts[field.in], field.name));
  const known = parts.params.fields.get(name) ?? parts.json.fields.get(name);
  const isBody = route.fields.some((each) => each.in === "json") && /^(?:[A-Z]|dict|list)/.test(type);
  if (known && (!isBody || known.fields.size > 0 || /\bBody\(/.test(written))) return flowOf(known);
  return isBody && !/Response|BackgroundTasks|Dep\b|Session\b|^Current/.test(type) ? flowOf(parts.json) : NOTHING;
}
