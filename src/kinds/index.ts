import type { Document } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import { nearest } from "../input/nearest.ts";
import type { Kind } from "./kind.ts";
import type { Threshold } from "./measures.ts";
import { patch } from "./patch/kind.ts";
import { review } from "./review/kind.ts";

/** The registry. Its order is that of the tables, the gate's flags and its checks. */
const BUILT_IN = [review, patch];

export const kinds: Kind[] = [...BUILT_IN];

/** The library's types `Summary` and `Policy` are derived from this. */
export type BuiltInKind = (typeof BUILT_IN)[number];

/** The kind of a spec that names none. */
export const DEFAULT_KIND: Kind = review;

export function kindNamed(name: string): Kind {
  const kind = kinds.find((candidate) => candidate.name === name);
  if (kind) return kind;
  throw new InputError(`this folder holds a task of kind "${name}", which this overclaim lacks. Upgrade overclaim.`);
}

export function findSpecKind(document: Document): Kind {
  const name = String((isRecord(document.value) ? document.value.kind : undefined) ?? DEFAULT_KIND.name);
  const kind = kinds.find((candidate) => candidate.name === name);
  if (kind) return kind;
  const names = kinds.map((candidate) => candidate.name);
  const near = nearest(name, names);
  const remedy = near ? `Did you mean ${near}?` : `The kinds are: ${names.join(", ")}.`;
  throw new InputError(document.problem(["kind"], `"${name}" is no kind of task. ${remedy}`));
}

/** Every threshold that a policy may set. One that several kinds share is listed once. */
export function listThresholds(): Threshold[] {
  const all = kinds.flatMap(({ gate }) => gate.thresholds);
  return all.filter(({ key }, at) => all.findIndex((other) => other.key === key) === at);
}
