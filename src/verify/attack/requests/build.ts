import { isRecord } from "../../../input/json.ts";
import type { ProbeData } from "../../probe.ts";
import type { ProbeRequest, Route } from "../../request.ts";
import { buildPlainData, flattenShape, type PlacedPayloads } from "../payloads/arguments.ts";
import { NOT_SENT } from "../payloads/family.ts";
import type { Choice } from "../payloads/ordinary-input.ts";
import { newShape, type Shape } from "../payloads/shape.ts";
import type { Part } from "./frameworks.ts";
import { BODY_PARTS, isUsed, type RouteInputs } from "./inputs.ts";
import { makeSampleFiles } from "./values.ts";

/** The choices that make one ordinary request. */
export interface Draft {
  choices: Map<Shape, Choice>;
  signedIn: boolean;
  /** How the body is sent. The code does not always show this: Express has one `req.body` for every kind. */
  body: "json" | "form" | "body";
}

/** The choice of not sending an input. */
export const LEFT_OUT: Choice = { value: NOT_SENT };

/** Builds the request or the command, with these payloads in place of the draft's values. */
export function buildRequestData(
  inputs: RouteInputs,
  draft: Draft,
  payloads: PlacedPayloads = new Map(),
  prefix?: string,
): ProbeData {
  const { route, parts, analysis } = inputs;
  const isReplaced = (shape: Shape) => flattenShape(shape).some((part) => payloads.has(part));
  const takesFile = route.fields.some(({ schema }) => schema.format === "path");
  const input = {
    choices: draft.choices,
    files: takesFile ? makeSampleFiles(inputs) : {},
    env: {},
  };
  const used = Object.entries(parts).filter(([part, shape]) =>
    /^(?:json|body)$/.test(part) ? isUsed(shape) : shape.fields.size > 0 || payloads.has(shape),
  );
  const { value, files, env } = buildPlainData(
    analysis,
    input,
    { ...newShape("request"), fields: new Map(used) },
    payloads,
    prefix,
  );
  // This drops the inputs that are left out, and keeps a key named `__proto__`.
  const values: Partial<Record<Part, unknown>> = JSON.parse(
    JSON.stringify(value, (_, each) => (each === LEFT_OUT.value ? undefined : each)),
  );
  const empty = { args: [], kwargs: {}, files, env };
  if (route.method === "COMMAND")
    return { ...empty, command: { app: route.app, argv: listArguments(route, values.argv) } };
  const request: ProbeRequest = { app: route.app, method: route.method, path: route.path };
  for (const part of ["params", "query", "headers", "cookies"] as const) {
    const fields = values[part];
    if (isRecord(fields) && Object.keys(fields).length > 0) request[part] = fields;
  }
  const token = request.headers?.authorization;
  if (token !== undefined) request.headers = { ...request.headers, authorization: addScheme(token, analysis.source) };
  const filled = BODY_PARTS.find((part) => isReplaced(parts[part]) && part !== "uploads");
  const isDocument = payloads.get(parts.json)?.isDocument === true;
  addBody(request, values, isDocument ? "document" : filled === "form" || filled === "body" ? filled : draft.body);
  return { ...empty, request: { ...request, ...(draft.signedIn && { signedIn: true }) } };
}

function addBody(
  request: ProbeRequest,
  { json, form, uploads, body }: Partial<Record<Part, unknown>>,
  kind: Draft["body"] | "document",
): void {
  const fields = { ...(isRecord(json) && json), ...(isRecord(form) && form) };
  const setRaw = (content: unknown, type: string) =>
    Object.assign(request, { body: content, headers: { ...request.headers, "content-type": type } });
  if (isRecord(uploads) && Object.keys(uploads).length > 0) {
    request.uploads = uploads as ProbeRequest["uploads"];
    request.form = fields;
  } else if (kind === "document") setRaw(json, "application/json");
  else if (kind === "body" && (body ?? json) !== undefined)
    setRaw(body ?? json, body === undefined ? "text/plain" : "application/octet-stream");
  else if (kind === "form" && Object.keys(fields).length > 0) request.form = fields;
  else if ((json ?? form) !== undefined) request.json = json ?? form;
}

function addScheme(token: unknown, source: string): unknown {
  if (isRecord(token) && "$base64" in token && /\bBasic\b/.test(source)) return { $concat: ["Basic ", token] };
  // The search may have found the scheme already, as a prefix that the code removes.
  if (/^(?:\{"\$concat":\[)*"(?:Bearer|Token) /i.test(JSON.stringify(token) ?? "")) return token;
  const scheme = /bearer|jwt/i.test(source) ? "Bearer " : /TokenAuthentication|['"]Token /.test(source) ? "Token " : "";
  return typeof token === "string" ? scheme + token : { $concat: [scheme, token] };
}

function listArguments({ path, fields }: Route, values: unknown): unknown[] {
  const given = fields.flatMap(({ name, schema }) =>
    isRecord(values) && name in values ? [{ name, schema, value: values[name] }] : [],
  );
  const toWord = (value: unknown) => (typeof value === "object" ? value : String(value));
  const words = given.flatMap(({ name, schema, value }) => {
    // It takes a fixed number of words.
    if (Number(schema.minItems) > 1 && schema.minItems === schema.maxItems) {
      const items = [value].flat();
      const filled = Array.from({ length: Number(schema.minItems) }, (_, at) => toWord(items[at] ?? items[0]));
      return name.startsWith("-") ? [name, ...filled] : filled;
    }
    if (!name.startsWith("-")) return [value].flat().map(toWord);
    if (typeof value === "boolean") return value ? [name] : [];
    return [value].flat().flatMap((each) => [name, toWord(each)]);
  });
  return [...path.split(" ").filter(Boolean), ...words];
}
