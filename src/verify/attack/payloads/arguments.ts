import { posix } from "node:path";
import type { ProbeData } from "../../probe.ts";
import type { Parameter } from "../../target.ts";
import type { TargetAnalysis } from "./analysis.ts";
import { readStringLiteral } from "./calls.ts";
import { DIALECTS, type Dialect } from "./dialect.ts";
import { guessExtension, guessFolders, guessSqlSchema, PROBE_FOLDER } from "./environment.ts";
import type { Payload } from "./family.ts";
import { inferInputType, isAmount, isPathName } from "./input-type.ts";
import { type OrdinaryInput, surround, withFields } from "./ordinary-input.ts";
import { type Encoding, lastWord, type Shape } from "./shape.ts";

/** The payloads of one probe, by where they go. */
export type PlacedPayloads = Map<Shape, Payload>;

interface CallContext {
  analysis: TargetAnalysis;
  dialect: Dialect;
  input: OrdinaryInput;
  placed: PlacedPayloads;
  files: Record<string, unknown>;
  /** Starts the names of input files, so that those of the harmless call and of the payload differ. */
  prefix: string;
}

const ORDINARY_TEXTS: [RegExp, string][] = [
  [/^(?:url|uri|link|href|endpoint|website|homepage|origin)$/, "https://site.invalid/page"],
  [/^(?:host|hostname|domain|server)$/, "site.invalid"],
  [/^(?:email|recipient|sender|to)$/, "ada@site.invalid"],
  [/^(?:direction|order)$/, "asc"],
  [/^(?:column|field|sort|by|key)$/, "name"],
  [/^(?:version|semver)$/, "1.2.3"],
  [/^flags?$/, "--name"],
  [/^table$/, "items"],
  [/^method$/, "GET"],
  [/^encoding$/, "utf-8"],
  [/^(?:expr|expression|formula|id)$/, "1"],
  [/^(?:date|since|until)$/, "2024-01-02"],
  [/^(?:secret|password|token)$/, "plain-words-of-some-length-0123456789"],
];

/** Builds the call, with these payloads in place and the ordinary input everywhere else. */
export function buildCall(
  analysis: TargetAnalysis,
  input: OrdinaryInput,
  placed: PlacedPayloads = new Map(),
  prefix = "input",
): ProbeData {
  const context = newContext(analysis, input, placed, prefix);
  addSampleFiles(context);
  const { parameters, constructorParameters = [], form } = analysis.target;
  const call = buildArguments(context, parameters, analysis.shapes);
  const construct =
    form === "method" ? buildArguments(context, constructorParameters, analysis.constructorShapes) : undefined;
  return { ...call, ...(construct && { construct }), ...input.context, ...listPlanted(context) };
}

/** Builds a value that is sent and not passed, such as a request. It holds no streams, paths or objects. */
export function buildPlainData(
  analysis: TargetAnalysis,
  input: OrdinaryInput,
  shape: Shape,
  placed: PlacedPayloads,
  prefix = "input",
): { value: unknown } & Pick<ProbeData, "files" | "env"> {
  const context = newContext(analysis, input, placed, prefix);
  addSampleFiles(context);
  return { value: buildArgument(context, shape, true), ...listPlanted(context) };
}

function addSampleFiles(context: CallContext): void {
  if (/open|[fF]ile|[pP]ath|\bfs\b/.test(context.analysis.source))
    for (const folder of guessFolders(context.analysis)) addSampleFile(context, folder);
}

function listPlanted({ files, input, placed }: CallContext): Pick<ProbeData, "files" | "env"> {
  const payloads = [...placed.values()];
  return {
    files: Object.assign(files, input.files, ...payloads.map((payload) => payload.files)),
    env: Object.assign({}, input.env, ...payloads.map(({ env }) => env)),
  };
}

/** The value that an ordinary input gives to one parameter, or to a part of one. */
export function buildValue(analysis: TargetAnalysis, input: OrdinaryInput, shape: Shape): unknown {
  return buildArgument(newContext(analysis, input, new Map(), "input"), shape);
}

function newContext(
  analysis: TargetAnalysis,
  input: OrdinaryInput,
  placed: PlacedPayloads,
  prefix: string,
): CallContext {
  return { analysis, dialect: DIALECTS[analysis.target.language], input, placed, files: {}, prefix };
}

/** A shape and all its parts, at any depth. */
export function flattenShape(shape: Shape): Shape[] {
  const parts = [...shape.fields.values(), shape.key, shape.item, shape.decoded?.inner];
  return [shape, ...parts.flatMap((part) => (part ? flattenShape(part) : []))];
}

function buildArguments(
  context: CallContext,
  parameters: Parameter[],
  shapes: Shape[],
): Pick<ProbeData, "args" | "kwargs"> {
  // `x = x or {}` gives a shape a default too, but Python still requires that argument.
  const isRequired = ({ kind, default: given }: Parameter) =>
    context.dialect.hasKeywords && given === undefined && kind !== "rest" && kind !== "keywords";
  const required = shapes.filter((_, index) => parameters[index] && isRequired(parameters[index]));
  const isNeeded = (shape: Shape) =>
    (shape.default === undefined && !context.input.omitted?.includes(shape)) ||
    required.includes(shape) ||
    isSet(context, shape);
  const last = shapes.findLastIndex(isNeeded);
  const call: Pick<ProbeData, "args" | "kwargs"> = { args: [], kwargs: {} };
  let isByName = false;
  for (const [index, shape] of shapes.slice(0, last + 1).entries()) {
    const kind = parameters[index]?.kind;
    if (context.dialect.hasKeywords && !isNeeded(shape)) {
      isByName = true;
      continue;
    }
    const value = buildArgument(context, shape);
    if (kind === "rest") call.args.push(...(isByName ? [] : [value].flat()));
    else if (kind === "keywords") Object.assign(call.kwargs, typeof value === "object" ? value : {});
    else if (kind === "keyword" || isByName) call.kwargs[shape.name] = value;
    else call.args.push(value);
  }
  return call;
}

function buildArgument(context: CallContext, shape: Shape, isEncoded = false): unknown {
  const payload = context.placed.get(shape);
  const choice = context.input.choices.get(shape);
  if (payload) {
    const value = payload.isDocument ? payload.value : surround(payload.value, choice);
    return wrapForParameter(context, shape, value, payload.isDocument === true && !isEncoded, isEncoded);
  }
  if (choice?.value === undefined) return guessArgument(context, shape, isEncoded);
  const value = replaceParts(context, shape, choice.value, isEncoded);
  return typeof value === "string" && !choice.isExact
    ? wrapForParameter(context, shape, value, false, isEncoded)
    : value;
}

/** Whether it, or a part of it, has a payload or a chosen value. */
function isSet({ placed, input }: CallContext, shape: Shape): boolean {
  return flattenShape(shape).some((part) => placed.has(part) || input.choices.has(part));
}

/** A chosen value, with the payloads and chosen values of its parts put in. The rest of it stays as it is. */
function replaceParts(context: CallContext, shape: Shape, value: unknown, isEncoded: boolean): unknown {
  const isChanged = (part?: Shape): part is Shape => part !== undefined && isSet(context, part);
  const build = (part: Shape, old: unknown) =>
    old === undefined || context.placed.has(part) || context.input.choices.has(part)
      ? buildArgument(context, part, isEncoded)
      : replaceParts(context, part, old, isEncoded);
  if (Array.isArray(value) && isChanged(shape.item)) return [build(shape.item, value[0]), ...value.slice(1)];
  if ([shape.key, shape.item, shape.decoded?.inner].some(isChanged)) return guessArgument(context, shape, isEncoded);
  const changed = [...shape.fields].filter(([, field]) => isChanged(field));
  if (changed.length === 0) return value;
  const replaced = withFields(value, (old) =>
    Object.fromEntries(changed.map(([name, field]) => [name, build(field, old[name])])),
  );
  return replaced ?? guessArgument(context, shape, isEncoded);
}

function guessArgument(context: CallContext, shape: Shape, isEncoded: boolean): unknown {
  const { analysis, dialect } = context;
  if (shape.decoded) {
    const value = encodeArgument(context, shape, shape.decoded.by, shape.decoded.inner);
    return wrapForParameter(context, shape, value, false, isEncoded);
  }
  const part = (inner: Shape) => buildArgument(context, inner, isEncoded);
  const given = [...shape.fields].filter(([, field]) => !isSignature(context, field));
  const fields = () => Object.fromEntries(given.map(([name, field]) => [name, part(field)]));
  const isObject = dialect.hasAttributes && !isEncoded && shape.traits.has("attributes");
  switch (inferInputType(shape)) {
    case "database":
      // A driver for another database has cursors and placeholders that SQLite lacks.
      return /with \S+\.cursor\(|await |\.query\(/.test(analysis.source) && dialect.hasRealDatabase
        ? { $recorder: {} }
        : { $sqlite: guessSqlSchema(analysis) };
    case "collaborator":
      return { $recorder: Object.fromEntries(Object.entries(fields()).filter(([name]) => isData(shape, name))) };
    case "record":
      return isObject ? { $object: fields() } : fields();
    case "mapping": {
      const entries =
        shape.key || shape.item ? [[shape.key ? part(shape.key) : "name", shape.item ? part(shape.item) : "ada"]] : [];
      const mapping = Object.fromEntries(entries.filter(([key]) => typeof key === "string"));
      return isObject ? { $object: mapping } : mapping;
    }
    case "list":
      return Array.from({ length: shape.length ?? 1 }, () => (shape.item ? part(shape.item) : "ada"));
    case "number":
      return Number(shape.default) || (/max|limit|size/i.test(shape.name) ? 65_536 : 2);
    case "boolean":
      return /^true$/i.test(shape.default ?? "");
    case "folder":
      addSampleFile(context, PROBE_FOLDER);
      return wrapForParameter(context, shape, `{{root}}/${PROBE_FOLDER}`, false, isEncoded);
    case "text":
      return wrapForParameter(context, shape, ordinaryValue(context, shape), false, isEncoded);
  }
}

/** A made-up signature or checksum never passes, so it is left out or empty: the code may then skip its check. */
function isSignature({ analysis, placed, input }: CallContext, shape: Shape): boolean {
  const isNamed = /^(?:checksum|signature|sig|h?mac|digest|hash|crc|sha|md)$/.test(lastWord(shape));
  return (
    isNamed &&
    !placed.has(shape) &&
    !input.choices.has(shape) &&
    /hmac|hashlib|createHash|crc32|digest/i.test(analysis.source)
  );
}

function isData(owner: Shape, name: string): boolean {
  const field = owner.fields.get(name);
  return field !== undefined && !field.traits.has("written") && inferInputType(field) !== "collaborator";
}

function ordinaryValue(context: CallContext, shape: Shape): unknown {
  const { analysis } = context;
  const known =
    readStringLiteral(shape.default ?? "") || shape.literals.find((text) => !/proto|constructor|\.\./.test(text));
  if (known) return known;
  if (isSignature(context, shape)) return "";
  if (shape.traits.has("digits")) return "2";
  if (isAmount(shape) && !shape.type) return /max|size/i.test(shape.name) ? 65_536 : 2;
  const isFormatted = [...shape.uses].some((use) => /^\w+\.format\(/.test(use));
  if (isFormatted && /^(?:user|obj|event|person|account|customer|order)$/.test(shape.name))
    return { $object: { name: "ada" } };
  const text = ORDINARY_TEXTS.find(([name]) => name.test(lastWord(shape)))?.[1] ?? "ada";
  if (!isPathName(shape)) return text.replace("site.invalid", () => harmlessHost(analysis));
  const name = `ada${guessExtension(analysis)}`;
  context.files[name] = "{}\n";
  return name;
}

/** A host for ordinary values. It must be an allowed one, or the harmless input would itself break the rule. */
function harmlessHost({ requirements }: TargetAnalysis): string {
  const [allowed = "site.invalid"] = requirements.allowedHosts ?? [];
  return allowed.replace(/^\w+:\/\/|\/.*/g, "").replace(/^\*?\./, "www.");
}

/** Wraps a value as the parameter expects it: a stream, a path object, bytes, or the name of a file that holds it. */
function wrapForParameter(
  context: CallContext,
  shape: Shape,
  value: unknown,
  isDocument: boolean,
  isEncoded: boolean,
): unknown {
  if (isEncoded) return value;
  const { traits, type = "" } = shape;
  const isBytes = traits.has("bytes") || /^(?:bytes|Buffer|Uint8Array)\b/.test(type);
  if (traits.has("stream") || /IO\b|Readable/.test(type) || /^(?:stream|fileobj|fp)$/.test(lastWord(shape)))
    return { $stream: /TextIO/.test(type) ? value : { $bytes: value } };
  const given = isDocument && !isBytes && isPathName(shape) ? addInputFile(context, shape, value) : value;
  if (traits.has("path") || /^(?:pathlib\.)?Path$/.test(type)) return { $path: given };
  return isBytes ? { $bytes: given } : given;
}

function encodeArgument(context: CallContext, shape: Shape, by: Encoding, inner: Shape): unknown {
  const value = buildArgument(context, inner, true);
  const payload = context.placed.get(inner);
  if (payload?.encodedAs === by) return value;
  if (by === "json") return payload?.isDocument ? value : { $json: value };
  if (by === "file") return addInputFile(context, shape, value);
  if (by === "base64url" && context.dialect.needsPadding) return { $concat: [{ $base64url: value }, "=="] };
  if (by !== "query") return { [`$${by}`]: value };
  const pairs = [...inner.fields].map(([name, field]) => [name, [buildArgument(context, field, true)].flat()[0]]);
  if (pairs.length === 0) return { $concat: ["name=", { $url: payload ? value : "ada" }] };
  const query = pairs.flatMap(([name, text], index) => [`${index > 0 ? "&" : ""}${name}=`, { $url: text }]);
  return { $concat: [shape.traits.has("url") ? "http://site.invalid/page?" : "", ...query] };
}

function addInputFile(context: CallContext, shape: Shape, content: unknown): string {
  const name = `${context.prefix}-${lastWord(shape)}${guessExtension(context.analysis)}`;
  context.files[name] = content;
  return name;
}

function addSampleFile(context: CallContext, folder: string): void {
  // With no sandbox, a probe may not create files at an absolute path.
  if (posix.isAbsolute(folder)) return;
  context.files[`${folder}/ada${guessExtension(context.analysis)}`] = "{}\n";
}
