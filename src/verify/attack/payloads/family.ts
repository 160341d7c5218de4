import type { Kind } from "./kind.ts";
import type { Encoding, Shape } from "./shape.ts";
import type { Study } from "./study.ts";

/** One kind of attack. */
export interface Family {
  name: string;
  /** What its sinks look like in source. */
  cue: RegExp;
  /** Names of parameters that it suits. */
  names?: RegExp;
  /** The inputs that it goes into. Text, unless stated. */
  kinds?: Kind[];
  /** From 0 to 1: its worth on a target that shows no cue. Without it, the family needs its cue. */
  fallback?: number;
  /** The best first. */
  payloads(study: Study, slot: Shape): Payload[];
}

export interface Payload {
  id: string;
  value: unknown;
  /** It is a file's whole content, and is planted where the parameter is a path. */
  isDocument?: boolean;
  /** It is already in this encoding. */
  encodedAs?: Encoding;
  /** What the family's other inputs get meanwhile. */
  others?: string | ((slot: Shape) => string);
  /** Its stand-in for the harmless call. */
  harmless?: unknown;
  files?: Record<string, unknown>;
  env?: Record<string, string>;
}

/** The payload if the condition holds, for spreading into a list. */
export function when(condition: unknown, ...payloads: Payload[]): Payload[] {
  return condition ? payloads : [];
}

export function reaches(slot: Shape, sink: RegExp): boolean {
  return [...slot.uses].some((use) => sink.test(use));
}
