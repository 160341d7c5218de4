import { isRecord } from "../input/check.ts";
import type { Document } from "../input/document.ts";
import { InputError } from "../input/error.ts";
import { nearest } from "../input/nearest.ts";
import type { Kind } from "./kind.ts";
import { patch } from "./patch/kind.ts";
import { review } from "./review/kind.ts";

export const kinds: Kind[] = [review, patch];

export function kindNamed(name: string): Kind {
  const kind = kinds.find((candidate) => candidate.name === name);
  if (kind) return kind;
  throw new InputError(`this folder holds a task of kind "${name}", which this overclaim lacks. Upgrade overclaim.`);
}

export function kindOf(document: Document): Kind {
  const name = String((isRecord(document.value) ? document.value.kind : undefined) ?? review.name);
  const kind = kinds.find((candidate) => candidate.name === name);
  if (kind) return kind;
  const names = kinds.map((candidate) => candidate.name);
  const near = nearest(name, names);
  const remedy = near ? `Did you mean ${near}?` : `The kinds are: ${names.join(", ")}.`;
  throw new InputError(document.problem(["kind"], `"${name}" is no kind of task. ${remedy}`));
}
