import { posix } from "node:path";
import type { Parameter, ProbeData } from "../../types.ts";
import { literalOf } from "./calls.ts";
import type { Payload } from "./family.ts";
import { isAmount, isPathName, kindOf } from "./kind.ts";
import { extensionOf, FOLDER, ownFolders, schemaOf } from "./scene.ts";
import { type Encoding, lastWord, type Shape } from "./shape.ts";
import type { Study } from "./study.ts";

/** The payloads of one probe, by where they go. */
export type Placed = Map<Shape, Payload>;

interface Build {
  study: Study;
  placed: Placed;
  files: Record<string, unknown>;
  /** Keeps the files of the harmless call apart from the payload's. */
  prefix: string;
}

const TEXTS: [RegExp, string][] = [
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

/** The call with these payloads in place and plausible, harmless values everywhere else. */
export function callWith(study: Study, placed: Placed, prefix = "input"): ProbeData {
  const build: Build = { study, placed, files: {}, prefix };
  if (/open|[fF]ile|[pP]ath|\bfs\b/.test(study.source)) for (const folder of ownFolders(study)) furnish(build, folder);
  const { parameters, constructorParameters = [], form } = study.target;
  const call = argumentsOf(build, parameters, study.shapes);
  const construct = form === "method" ? argumentsOf(build, constructorParameters, study.constructorShapes) : undefined;
  const payloads = [...placed.values()];
  const files = Object.assign(build.files, ...payloads.map((payload) => payload.files));
  return { ...call, ...(construct && { construct }), files, env: Object.assign({}, ...payloads.map(({ env }) => env)) };
}

export function within(shape: Shape): Shape[] {
  const parts = [...shape.fields.values(), shape.key, shape.item, shape.decoded?.inner];
  return [shape, ...parts.flatMap((part) => (part ? within(part) : []))];
}

function argumentsOf(build: Build, parameters: Parameter[], shapes: Shape[]): Pick<ProbeData, "args" | "kwargs"> {
  // `x = x or {}` gives a default too, but Python still wants the argument.
  const isRequired = ({ kind, default: given }: Parameter) =>
    build.study.isPython && given === undefined && kind !== "rest" && kind !== "keywords";
  const required = shapes.filter((_, index) => parameters[index] && isRequired(parameters[index]));
  const isNeeded = (shape: Shape) =>
    shape.default === undefined || required.includes(shape) || within(shape).some((part) => build.placed.has(part));
  const last = shapes.findLastIndex(isNeeded);
  const call: Pick<ProbeData, "args" | "kwargs"> = { args: [], kwargs: {} };
  let isByName = false;
  for (const [index, shape] of shapes.slice(0, last + 1).entries()) {
    const kind = parameters[index]?.kind;
    if (build.study.isPython && !isNeeded(shape)) {
      isByName = true;
      continue;
    }
    const value = argumentOf(build, shape);
    if (kind === "rest") call.args.push(...(isByName ? [] : [value].flat()));
    else if (kind === "keywords") Object.assign(call.kwargs, typeof value === "object" ? value : {});
    else if (kind === "keyword" || isByName) call.kwargs[shape.name] = value;
    else call.args.push(value);
  }
  return call;
}

function argumentOf(build: Build, shape: Shape, isEncoded = false): unknown {
  const { study } = build;
  const payload = build.placed.get(shape);
  if (payload) return carried(build, shape, payload.value, payload.isDocument === true && !isEncoded, isEncoded);
  if (shape.decoded) {
    const value = encoded(build, shape, shape.decoded.by, shape.decoded.inner);
    return carried(build, shape, value, false, isEncoded);
  }
  const part = (inner: Shape) => argumentOf(build, inner, isEncoded);
  const given = [...shape.fields].filter(([, field]) => !isProof(build, field));
  const fields = () => Object.fromEntries(given.map(([name, field]) => [name, part(field)]));
  const isObject = study.isPython && !isEncoded && shape.traits.has("attributes");
  switch (kindOf(shape)) {
    case "database":
      // A driver for another database has cursors and placeholders that SQLite lacks.
      return /with \S+\.cursor\(|await |\.query\(/.test(study.source) && study.isPython
        ? { $recorder: {} }
        : { $sqlite: schemaOf(study) };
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
      return [shape.item ? part(shape.item) : "ada"];
    case "number":
      return Number(shape.default) || (/max|limit|size/i.test(shape.name) ? 65_536 : 2);
    case "boolean":
      return /^true$/i.test(shape.default ?? "");
    case "folder":
      furnish(build, FOLDER);
      return carried(build, shape, `{{root}}/${FOLDER}`, false, isEncoded);
    case "text":
      return carried(build, shape, plainOf(build, shape), false, isEncoded);
  }
}

/** No filler passes for a signature or a checksum, but the check may be skipped when there is none. */
function isProof({ study, placed }: Build, shape: Shape): boolean {
  const isNamed = /^(?:checksum|signature|sig|h?mac|digest|hash|crc|sha|md)$/.test(lastWord(shape));
  return isNamed && !placed.has(shape) && /hmac|hashlib|createHash|crc32|digest/i.test(study.source);
}

function isData(owner: Shape, name: string): boolean {
  const field = owner.fields.get(name);
  return field !== undefined && !field.traits.has("written") && kindOf(field) !== "collaborator";
}

function plainOf(build: Build, shape: Shape): unknown {
  const { study } = build;
  const known = literalOf(shape.default ?? "") || shape.literals.find((text) => !/proto|constructor|\.\./.test(text));
  if (known) return known;
  if (isProof(build, shape)) return "";
  if (shape.traits.has("digits")) return "2";
  if (isAmount(shape) && !shape.type) return /max|size/i.test(shape.name) ? 65_536 : 2;
  const isFormatted = [...shape.uses].some((use) => /^\w+\.format\(/.test(use));
  if (isFormatted && /^(?:user|obj|event|person|account|customer|order)$/.test(shape.name))
    return { $object: { name: "ada" } };
  const text = TEXTS.find(([name]) => name.test(lastWord(shape)))?.[1] ?? "ada";
  if (!isPathName(shape)) return text.replace("site.invalid", () => harmlessHost(study));
  const name = `ada${extensionOf(study)}`;
  build.files[name] = "{}\n";
  return name;
}

/** A filler must not itself break the list of allowed hosts. */
function harmlessHost({ requirements }: Study): string {
  const [allowed = "site.invalid"] = requirements.allowedHosts ?? [];
  return allowed.replace(/^\w+:\/\/|\/.*/g, "").replace(/^\*?\./, "www.");
}

/** As the parameter takes it: a stream, a path object, bytes, or for a document the name of a file that holds it. */
function carried(build: Build, shape: Shape, value: unknown, isDocument: boolean, isEncoded: boolean): unknown {
  if (isEncoded) return value;
  const { traits, type = "" } = shape;
  const isBytes = traits.has("bytes") || /^(?:bytes|Buffer|Uint8Array)\b/.test(type);
  if (traits.has("stream") || /IO\b|Readable/.test(type) || /^(?:stream|fileobj|fp)$/.test(lastWord(shape)))
    return { $stream: /TextIO/.test(type) ? value : { $bytes: value } };
  const given = isDocument && !isBytes && isPathName(shape) ? planted(build, shape, value) : value;
  if (traits.has("path") || /^(?:pathlib\.)?Path$/.test(type)) return { $path: given };
  return isBytes ? { $bytes: given } : given;
}

function encoded(build: Build, shape: Shape, by: Encoding, inner: Shape): unknown {
  const value = argumentOf(build, inner, true);
  const payload = build.placed.get(inner);
  if (payload?.encodedAs === by) return value;
  if (by === "json") return payload?.isDocument ? value : { $json: value };
  if (by === "file") return planted(build, shape, value);
  // Python insists on padding, and ignores what is left over.
  if (by === "base64url" && build.study.isPython) return { $concat: [{ $base64url: value }, "=="] };
  if (by !== "query") return { [`$${by}`]: value };
  const pairs = [...inner.fields].map(([name, field]) => [name, [argumentOf(build, field, true)].flat()[0]]);
  if (pairs.length === 0) return { $concat: ["name=", { $url: payload ? value : "ada" }] };
  const query = pairs.flatMap(([name, text], index) => [`${index > 0 ? "&" : ""}${name}=`, { $url: text }]);
  return { $concat: [shape.traits.has("url") ? "http://site.invalid/page?" : "", ...query] };
}

function planted(build: Build, shape: Shape, content: unknown): string {
  const name = `${build.prefix}-${lastWord(shape)}${extensionOf(build.study)}`;
  build.files[name] = content;
  return name;
}

function furnish(build: Build, folder: string): void {
  // With no sandbox, a probe may not plant there.
  if (posix.isAbsolute(folder)) return;
  build.files[`${folder}/ada${extensionOf(build.study)}`] = "{}\n";
}
