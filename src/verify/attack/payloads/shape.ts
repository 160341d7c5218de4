export type Encoding = "json" | "base64" | "base64url" | "hex" | "url" | "query" | "gzip" | "zlib" | "file";

/** What the code expects of a parameter, or of a part of one, going by how it is used. */
export interface Shape {
  name: string;
  /** The annotation and the default, as written. */
  type?: string;
  default?: string;
  fields: Map<string, Shape>;
  /** Its elements, or a mapping's values. */
  item?: Shape;
  /** A mapping's keys, where the code goes through them. */
  key?: Shape;
  /** What the code gets by decoding it, or by reading the file that it names. */
  decoded?: { by: Encoding; inner: Shape };
  traits: Set<Trait>;
  /** Strings that it is compared with. */
  literals: string[];
  /** The calls and expressions that it reaches, as written. */
  uses: Set<string>;
}

export type Trait =
  | "text"
  | "bytes"
  | "number"
  /** It is converted to a number, though it may be used as given too. */
  | "digits"
  | "list"
  | "mapping"
  | "attributes"
  | "stream"
  | "path"
  /** Other names are joined to it. */
  | "folder"
  /** Every caller gives it a constant. */
  | "constant"
  | "url"
  | "query"
  | "database"
  | "collaborator"
  | "written";

/** What an expression holds: `shape` if it is that input itself, and every input that it was made from. */
export interface Flow {
  shape?: Shape;
  from: Shape[];
}

export function newShape(name: string): Shape {
  return { name, fields: new Map(), traits: new Set(), literals: [], uses: new Set() };
}

export function flowOf(shape: Shape): Flow {
  return { shape, from: [shape] };
}

export function mixed(flows: Flow[]): Flow {
  return { from: [...new Set(flows.flatMap((flow) => flow.from))] };
}

export function fieldFlow({ shape, from }: Flow, name: string): Flow {
  if (!shape) return { from };
  const field = shape.fields.get(name) ?? newShape(name);
  shape.fields.set(name, field);
  return flowOf(field);
}

export function partFlow({ shape, from }: Flow, part: "item" | "key"): Flow {
  if (!shape || shape.traits.has("stream")) return { from };
  shape[part] ??= newShape(part === "key" ? "key" : shape.name.replace(/s$/, ""));
  return flowOf(shape[part]);
}

export function decodedFrom({ shape, from }: Flow, by: Encoding): Flow {
  if (!shape) return { from };
  shape.decoded ??= { by, inner: newShape(by === "file" ? "content" : shape.name) };
  if (by === "query") shape.decoded.inner.traits.add("query");
  return flowOf(shape.decoded.inner);
}

/** The last word of its name, in lower case: `dir` for `baseDir`. */
export function lastWord({ name }: Shape): string {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .match(/[a-z]+/gi)
      ?.at(-1) ?? ""
  ).toLowerCase();
}
