import type { Route } from "../../request.ts";
import { listValues, type TargetAnalysis } from "../payloads/analysis.ts";
import { flattenShape } from "../payloads/arguments.ts";
import { DIALECTS } from "../payloads/dialect.ts";
import { newShape, type Shape } from "../payloads/shape.ts";
import type { Part } from "./frameworks.ts";
import { followHandlers, type Handlers, type Parts } from "./handlers.ts";
import type { Declaration } from "./project-code.ts";
import { isReadWhole } from "./reach.ts";
import { type Declared, declare, ensureField } from "./schema.ts";
import { findValidators, readChains, type Validator } from "./validators.ts";

/** All that an outsider can send to one route, or a user give to one command. */
export interface RouteInputs {
  route: Route;
  parts: Parts;
  declared: Map<Shape, Declared>;
  used: Declaration[];
  /** For the payload families. Its source is that of the handlers and what they use. */
  analysis: TargetAnalysis;
}

const PARTS: Part[] = ["params", "query", "headers", "cookies", "json", "form", "uploads", "body", "argv"];
export const BODY_PARTS: Part[] = ["json", "form", "uploads", "body"];
/** The server or the client's library sets these. */
const FIXED_HEADER = /^(?:host|content-(?:type|length)|transfer-encoding|connection)$/;
const BEARER = /bearer|jwtVerify|TokenAuthentication/i;

/** Joins the inputs that a route declares with those that its code reads. */
export function findInputs(
  given: Handlers,
  base: Pick<TargetAnalysis, "target" | "requirements" | "fileSource">,
): RouteInputs {
  const { route, used, isPython } = given;
  const parts = Object.fromEntries(PARTS.map((part) => [part, newShape(part)])) as Parts;
  const declared = new Map<Shape, Declared>();
  for (const [, name = ""] of route.path.matchAll(/\{([^{}]+)\}/g))
    declare(declared, ensureField(parts.params, name), { schema: {}, required: true });
  for (const field of route.fields)
    declare(declared, field.name === "" ? parts[field.in] : ensureField(parts[field.in], field.name), field);
  const validators = [...findValidators(used, isPython), ...readChains(given.setup)];
  const { isRecursive, checked } = followHandlers(given, parts, validators);
  const texts = used.filter(isReadWhole).map(({ text }) => text);
  const source = [...new Set([...texts, base.target.source])].join("\n");
  for (const validator of validators) {
    const part = guessCheckedPart(validator, given);
    const owner = checked.get(validator) ?? (part && parts[part]);
    if (!owner) continue;
    for (const [name, field] of validator.fields) {
      const shape = ensureField(field.schema.format === "binary" ? parts.uploads : owner, name);
      if (!declared.has(shape)) declare(declared, shape, field);
    }
  }
  // A form gives its files among its other fields.
  for (const name of parts.uploads.fields.keys()) {
    const read = parts.form.fields.get(name) ?? parts.json.fields.get(name);
    if (read) parts.uploads.fields.set(name, read);
    for (const part of [parts.form, parts.json]) part.fields.delete(name);
  }
  nameHeaders(parts.headers, source);
  for (const name of parts.params.fields.keys())
    if (!route.path.includes(`{${name}}`)) parts.params.fields.delete(name);
  if (/^(?:GET|HEAD|COMMAND)$/.test(route.method)) for (const part of BODY_PARTS) parts[part] = newShape(part);
  for (const upload of parts.uploads.fields.values()) splitUpload(upload, declared);
  // A body that the code parses as JSON is JSON.
  if (parts.body.decoded?.by === "json" && !isUsed(parts.json))
    [parts.json, parts.body] = [parts.body.decoded.inner, newShape("body")];
  for (const part of PARTS) markAsSent(parts[part], part, declared, source);
  const modules = new Map(used.toReversed().map(({ file, node }) => [file, node.getRoot().root()]));
  const values = new Map([...modules.values()].flatMap((module) => listValues(module, DIALECTS[base.target.language])));
  const analysis = {
    ...base,
    isPython,
    source,
    isRecursive,
    shapes: [],
    constructorShapes: [],
    values,
    types: new Map(),
  };
  return { route, parts, declared, used, analysis };
}

export function isUsed(shape: Shape): boolean {
  return flattenShape(shape).length > 1 || shape.uses.size > 0 || shape.type !== undefined;
}

/** Where a validator's fields go if no call shows it. A model that is given no input describes something else. */
function guessCheckedPart({ name, part }: Validator, { isPython, route }: Handlers): Part | undefined {
  if (!isPython) return part;
  if (route.fields.some((field) => BODY_PARTS.includes(field.in))) return undefined;
  return /(?:Form|Serializer)$/.test(name) ? part : undefined;
}

/** Gives each header the name that it is sent by. In Django's `META`, only the keys that start with `HTTP_` are headers. */
function nameHeaders(headers: Shape, source: string): void {
  const named = [...headers.fields].flatMap(([key, shape]) => {
    if (/^[A-Z_]+$/.test(key) && key.includes("_") && !key.startsWith("HTTP_")) return [];
    const name = (key.startsWith("HTTP_") ? key.slice(5).replaceAll("_", "-") : key).toLowerCase();
    return FIXED_HEADER.test(name) || !/^[\w-]+$/.test(name) ? [] : [[name, shape] as const];
  });
  headers.fields = new Map(named);
  if (BEARER.test(source)) ensureField(headers, "authorization");
}

/** Frameworks have many words for the two things that an outsider chooses about a file. */
function splitUpload(upload: Shape, declared: Map<Shape, Declared>): void {
  const find = (names: RegExp) => [...upload.fields].find(([key]) => names.test(key))?.[1];
  const name = find(/^(?:filename|originalname|name)$/) ?? newShape("filename");
  const content = find(/^(?:buffer|file|stream|data)$/) ?? { ...upload, type: undefined, traits: new Set() };
  upload.fields = new Map([
    ["name", Object.assign(name, { name: "filename" })],
    ["content", Object.assign(content, { name: "content", fields: new Map(), item: undefined })],
  ]);
  Object.assign(upload, { decoded: undefined, item: undefined, key: undefined, type: undefined, traits: new Set() });
  declared.set(upload, { schema: {}, required: true });
}

/** What is sent is plain data, whatever methods the code calls on what the framework makes of it. */
function markAsSent(root: Shape, part: Part, declared: Map<Shape, Declared>, source: string): void {
  const isText = (shape: Shape) =>
    shape.type === "str" ||
    (part === "body" && shape === root) ||
    (!/^(?:json|uploads|query|form)$/.test(part) && root.fields.get(shape.name) === shape && shape.type !== "list");
  for (const shape of flattenShape(root)) {
    for (const trait of ["collaborator", "database", "stream", "path", "folder", "written"] as const)
      shape.traits.delete(trait);
    shape.traits.add("sent");
    if (part !== "json" && shape.traits.delete("number")) shape.traits.add("digits");
    // Reading the file that an input names is what the traversal payloads test. Only a command's user supplies the file.
    if (shape.decoded?.by === "file" && part !== "argv") shape.decoded = undefined;
    if (isText(shape)) dropParts(shape);
    if (shape !== root && shape.uses.size === 0) guessUses(shape, source);
    if (/^(?:float|bool)$/.test(shape.type ?? "") && declared.has(shape)) shape.traits.add("constant");
  }
}

function dropParts(shape: Shape): void {
  const parts = [...shape.fields.values(), shape.item, shape.key].flatMap((part) => (part ? flattenShape(part) : []));
  for (const inner of parts) {
    for (const use of inner.uses) shape.uses.add(use);
    for (const test of inner.tests) shape.tests.add(test);
    shape.literals.push(...inner.literals);
  }
  Object.assign(shape, { fields: new Map(), item: undefined, key: undefined });
  for (const trait of ["attributes", "mapping", "list"] as const) shape.traits.delete(trait);
}

/** A value that passes through a validator is lost to the walk, but usually keeps its name. */
function guessUses(shape: Shape, source: string): void {
  const name = shape.name === "authorization" ? "token|credentials" : shape.name.replace(/^-+/, "").replace(/\W/g, ".");
  const word = new RegExp(`\\b(?:${name})\\b`);
  for (const line of source.split("\n")) if (line.length < 400 && word.test(line)) shape.uses.add(line.trim());
}
