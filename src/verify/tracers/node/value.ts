import { types } from "node:util";
import type { Value } from "../../trace.ts";
import { run } from "./attribution.ts";
import { clip } from "./events.ts";

const MAX_DEPTH = 8;
const MAX_BREADTH = 200;
const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn, keys } = Object;

/** The fake arguments that the tracer built, and what a snapshot shows for each. */
export const fakes = new WeakMap<object, { $type: string; fields: object }>();

/** A `Response` gives its body only as a stream, so it is noted when the response is made. */
export const responseBodies = new WeakMap<object, unknown>();

type Budget = { nodes: number; text: number; path: Set<object> };

/** Reads only data properties, so no getter, proxy trap or `toJSON` runs. */
export function snapshot(value: unknown): Value {
  try {
    return snapshotValue(value, 0, { nodes: 3000, text: 400_000, path: new Set() });
  } catch {
    return { $type: "unreadable" };
  }
}

export function ownValue(object: unknown, key: PropertyKey): unknown {
  if (!isObject(object) || types.isProxy(object)) return undefined;
  const found = getOwnPropertyDescriptor(object, key);
  return found && hasOwn(found, "value") ? found.value : undefined;
}

export function isObject(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

export function toText(value: unknown): string {
  if (typeof value === "string") return value;
  if (types.isUint8Array(value)) return Buffer.from(value.buffer, value.byteOffset, value.length).toString();
  if (value instanceof URL) return value.href;
  return isObject(value) ? "" : String(value);
}

export function typeName(value: object): string {
  for (let kind = value; !types.isProxy(kind) && getPrototypeOf(kind); kind = getPrototypeOf(kind)) {
    const name = ownValue(ownValue(getPrototypeOf(kind), "constructor"), "name");
    if (typeof name === "string") return name;
  }
  return "Object";
}

function snapshotValue(value: unknown, depth: number, budget: Budget): Value {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))) return value;
  if (!isObject(value)) return clipToBudget(String(value), budget);
  const fake = fakes.get(value);
  if (!fake && types.isProxy(value)) return { $type: "Proxy" };
  if (!fake && typeof value === "function") return { $type: "function" };
  if (depth > MAX_DEPTH || budget.nodes < 0 || budget.path.has(value)) return { $type: "…" };
  if (types.isUint8Array(value)) {
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.length);
    const kept =
      bytes.length > 2 ** 16 ? Buffer.concat([bytes.subarray(0, 2 ** 15), bytes.subarray(-(2 ** 15))]) : bytes;
    return { $bytes: clipToBudget(kept.toString("latin1"), budget) };
  }
  budget.path.add(value);
  const inner = (each: unknown): Value => {
    budget.nodes--;
    return snapshotValue(each, depth + 1, budget);
  };
  const result = fake ? snapshotFields(fake.fields, fake.$type, inner) : snapshotContents(value, inner);
  budget.path.delete(value);
  return result;
}

function snapshotContents(value: object, inner: (each: unknown) => Value): Value {
  if (Array.isArray(value)) {
    return Array.from({ length: Math.min(value.length, MAX_BREADTH) }, (_, n) => inner(ownValue(value, n)));
  }
  const $type = typeName(value);
  if (ArrayBuffer.isView(value) || (run.isServing && isHttpMessage(value))) return { $type };
  if (types.isStringObject(value)) return inner(String.prototype.valueOf.call(value));
  if (getPrototypeOf(value) === URL.prototype) return { $type, href: inner((value as URL).href) };
  if (getPrototypeOf(value) === URLSearchParams.prototype) return { $type, query: inner(String(value)) };
  if ($type === "Response" && getPrototypeOf(value) === Response.prototype) {
    const { status, headers } = value as Response;
    return { $type, status, headers: inner(Object.fromEntries(headers)), body: inner(responseBodies.get(value)) };
  }
  if (types.isSet(value)) return takeFirst(Set.prototype.values.call(value)).map(inner);
  const result = snapshotFields(value, $type, inner);
  if (types.isNativeError(value)) result.message = inner(ownValue(value, "message"));
  if (types.isMap(value)) {
    for (const [key, each] of takeFirst(Map.prototype.entries.call(value)))
      result[clip(toText(key), 1024)] = inner(each);
  }
  return result;
}

/** A server's request or response, or a framework's wrapper of one. The trace has what was sent and answered. */
function isHttpMessage(value: object): boolean {
  return [value, ownValue(value, "raw")].some((each) => ownValue(each, "httpVersion") || ownValue(each, "outputData"));
}

function snapshotFields(value: object, $type: string, inner: (each: unknown) => Value): Record<string, Value> {
  const result: Record<string, Value> = Object.create(null);
  if ($type !== "Object") result.$type = $type;
  for (const key of keys(value).slice(0, MAX_BREADTH)) result[clip(key, 1024)] = inner(ownValue(value, key));
  return result;
}

function takeFirst<T>(items: Iterable<T>): T[] {
  const kept: T[] = [];
  for (const item of items) if (kept.push(item) === MAX_BREADTH) break;
  return kept;
}

function clipToBudget(text: string, budget: Budget): string {
  const kept = clip(text, budget.text > 0 ? undefined : 128);
  budget.text -= kept.length;
  return kept;
}
