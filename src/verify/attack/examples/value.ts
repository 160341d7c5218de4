import { isRecord } from "../../../input/json.ts";
import type { SyntaxNode } from "../../../language/node.ts";
import type { Sources } from "../sources.ts";

/** What an expression stands for, as far as reading the code can tell. */
export type Value =
  /** A value of a data probe. It may refer to earlier steps. */
  | { is: "data"; data: unknown }
  /** Something that the project defines. With no name, it is the module. */
  | { is: "own"; file: string; name: string }
  /** A name from the language or a package, such as `io.BytesIO`. */
  | { is: "foreign"; name: string }
  /** A function or class of the tests, which is read rather than run. */
  | { is: "helper"; node: SyntaxNode; scope: Scope }
  /** The `self` of a test, or an object that a helper returns. */
  | { is: "members"; members: Map<string, Value> }
  | { is: "unknown" };

export interface Scope {
  file: string;
  /** Its declarations are read when they are first used. */
  block?: SyntaxNode;
  variables: Map<string, Value>;
  outer?: Scope;
}

export interface Arguments {
  args: Value[];
  kwargs: Record<string, Value>;
}

/** A call of the project's code, or a read of a property. */
export interface Site {
  /** The last part of the name that is called. */
  word: string;
  callee: { file: string; name: string } | { receiver: unknown };
  args: unknown[];
  kwargs: Record<string, unknown>;
  isRead: boolean;
  text: string;
  /** How many steps come before it. */
  step: number;
}

/** What reading one test or caller has found so far. */
export interface Reading {
  sources: Sources;
  /** A step that is a statement of its own may have an effect that later steps need. */
  steps: { value: unknown; isStatement: boolean }[];
  sites: Site[];
  modules: Map<string, Scope>;
  /** How many more expressions may be read, and how many are being read. */
  budget: number;
  depth: number;
}

export const UNKNOWN: Value = { is: "unknown" };
/** Stands in for a value that could not be worked out, such as a callback or a mock. */
export const HOLE = { $recorder: {} };

const MAX_SIZE = 20_000;
const PLAIN_TYPES = /^(?:str|int|float|bool|bytes|list|dict|tuple|set)$/;

export function fromData(data: unknown): Value {
  return { is: "data", data };
}

export function toData(value: Value): unknown {
  if (value.is === "data") return value.data;
  if (value.is === "members") return toFields(Object.fromEntries(value.members));
  if (value.is === "own" && value.name) return { $get: `${value.file}::${value.name}` };
  return value.is === "foreign" && PLAIN_TYPES.test(value.name) ? { $get: value.name } : HOLE;
}

export function toFields(values: Record<string, Value>): Record<string, unknown> {
  const entries = Object.entries(values).map(([key, value]) => [key, toData(value)]);
  return Object.fromEntries(entries.filter(([, data]) => data !== undefined));
}

/** JSON has no `undefined`, so it is left off the end and is null elsewhere. */
export function toList(values: Value[]): unknown[] {
  const list = values.map(toData);
  return list.slice(0, list.findLastIndex((item) => item !== undefined) + 1).map((item) => item ?? null);
}

/** Whether the tracer builds this value, so that its parts are not known here. */
export function isBuilt(data: unknown): data is Record<string, unknown> {
  return isRecord(data) && Object.keys(data).length === 1 && Object.keys(data).every((key) => key.startsWith("$"));
}

/** The items of a list, a tuple or a set that was written out. */
export function listItems(value: Value): Value[] {
  const data = toData(value);
  const items = isBuilt(data) && isRecord(data.$instance) ? [data.$instance.args].flat(2) : data;
  return Array.isArray(items) ? items.map((item) => (item === HOLE ? UNKNOWN : fromData(item))) : [];
}

/** A few lines can double a value many times, or make it hold itself. */
export function isTooLarge(value: Value): boolean {
  const parts: unknown[] = [value];
  let size = 0;
  for (const part of parts) {
    size += typeof part === "string" ? part.length + 1 : 1;
    if (size + parts.length > MAX_SIZE) return true;
    if (part instanceof Map) parts.push(...part.values());
    else if (typeof part === "object" && part !== null && !("is" in part && part.is === "helper"))
      parts.push(...Object.values(part));
  }
  return false;
}

export function addStep(reading: Reading, value: unknown, isStatement = false): Value {
  return fromData({ $step: reading.steps.push({ value, isStatement }) - 1 });
}

export function readItem(owner: Value, key: unknown): Value {
  if (owner.is === "members") return owner.members.get(String(key)) ?? UNKNOWN;
  const item = typeof key === "number" ? listItems(owner).at(key) : undefined;
  if (item || (owner.is !== "data" && owner.is !== "own")) return item ?? UNKNOWN;
  const on = toData(owner);
  if (isBuilt(on)) return fromData({ $get: { on, key } });
  return isRecord(on) && Object.hasOwn(on, String(key)) ? fromData(on[String(key)]) : UNKNOWN;
}
