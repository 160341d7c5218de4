// The library's public types use these, so this file must not import the parser's types: they fail a strict compile.

/** The interpreters for which `verify` has a tracer. */
export const RUNTIME_NAMES = ["python", "javascript"] as const;
export type RuntimeName = (typeof RUNTIME_NAMES)[number];

/** A function or method, as its file defines it. */
export interface Definition {
  /** With the classes or objects that hold it: `Store.read`. */
  name: string;
  /** The first and last line of its span. */
  lines: [number, number];
  /** `nested` is a function inside another, or a callback, which only a script probe can reach. */
  form: "function" | "method" | "static" | "constructor" | "nested";
  isAsync: boolean;
  /** Without `self`, `cls` or `this`. */
  parameters: Parameter[];
  /** For a method: those of its class's constructor. */
  constructorParameters?: Parameter[];
}

export interface Parameter {
  /** For a destructured parameter, its pattern as written. */
  name: string;
  /** The annotation and the default, as written. */
  type?: string;
  default?: string;
  kind: "positional" | "keyword" | "rest" | "keywords";
}
