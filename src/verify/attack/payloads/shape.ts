import type { SyntaxNode } from "../../../language/node.ts";

export type Encoding = "json" | "base64" | "base64url" | "hex" | "url" | "query" | "gzip" | "zlib" | "file";

/** What the code expects of a parameter, or of a part of one, inferred from how it uses it. */
export interface Shape {
  name: string;
  /** The annotation and the default, as written. */
  type?: string;
  default?: string;
  fields: Map<string, Shape>;
  /** Its elements, or a mapping's values. */
  item?: Shape;
  /** How many elements it must have, if the code unpacks it as in `x, y = point`. */
  length?: number;
  /** A mapping's keys, if the code iterates over them. */
  key?: Shape;
  /** What the code gets by decoding it, or by reading the file that it names. */
  decoded?: { by: Encoding; inner: Shape };
  /** For a framework's request: the part that each of its methods returns, or reads a field from. */
  methods?: Map<string, Shape>;
  traits: Set<Trait>;
  /** Strings that it is compared with. */
  literals: string[];
  /** The source text of the calls and expressions that its value flows into. */
  uses: Set<string>;
  /** The calls, comparisons, lookups and switches that its value flows into, any of which may be a guard. */
  tests: Set<SyntaxNode>;
  /** The target's lines that use it. A use inside a helper counts for the line that calls the helper. */
  lines: Set<number>;
}

/** Something that the code's use of a value shows about it. */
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
  /** Paths are joined onto it. */
  | "folder"
  /** Every caller gives it a constant, or its type allows only constants. */
  | "constant"
  /** It is part of a request, so it is data even if its name suggests a callback or a folder. */
  | "sent"
  | "url"
  | "query"
  | "database"
  /** An object whose methods the code calls, such as a response or a logger. */
  | "collaborator"
  /** The code assigns to its members. */
  | "written";

/** Which inputs the value of an expression comes from. */
export interface Flow {
  /** Set if the value is that input itself. */
  shape?: Shape;
  /** Every input that went into the value. */
  from: Shape[];
}

export function newShape(name: string): Shape {
  return {
    name,
    fields: new Map(),
    traits: new Set(),
    literals: [],
    uses: new Set(),
    tests: new Set(),
    lines: new Set(),
  };
}

export function flowOf(shape: Shape): Flow {
  return { shape, from: [shape] };
}

export function mergeFlows(flows: Flow[]): Flow {
  return { from: [...new Set(flows.flatMap((flow) => flow.from))] };
}

export function fieldFlow({ shape, from }: Flow, name: string): Flow {
  if (!shape) return { from };
  const field = shape.fields.get(name) ?? newShape(name);
  if (/^(?:query|body|cookies|form|GET|POST)$/.test(shape.name)) field.traits.add("sent");
  shape.fields.set(name, field);
  return flowOf(field);
}

export function partFlow({ shape, from }: Flow, part: "item" | "key"): Flow {
  if (!shape || shape.traits.has("stream")) return { from };
  shape[part] ??= newShape(part === "key" ? "key" : shape.name.replace(/s$/, ""));
  return flowOf(shape[part]);
}

export function decodedFlow({ shape, from }: Flow, by: Encoding): Flow {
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
