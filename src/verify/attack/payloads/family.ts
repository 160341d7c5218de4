import type { TargetAnalysis } from "./analysis.ts";
import type { InputType } from "./input-type.ts";
import type { Encoding, Shape } from "./shape.ts";

/** One kind of attack. */
export interface Family {
  name: string;
  /** Matches the source of the dangerous calls that it attacks. */
  sinks: RegExp;
  /** Parameters with these names are tried first. */
  names?: RegExp;
  /** The types of input that can carry its payloads. Text, by default. */
  inputTypes?: InputType[];
  /** From 0 to 1: its priority on a target in which `sinks` matches nothing. By default it is not tried there. */
  fallback?: number;
  /** The payloads for one slot, best first. A slot is a parameter, or a part of one, that can hold a payload. */
  payloads(analysis: TargetAnalysis, slot: Shape): Payload[];
}

export interface Payload {
  id: string;
  value: unknown;
  /** It is a file's whole content. If the parameter is a path, it is written to a file and that path is passed. */
  isDocument?: boolean;
  /** It is already in this encoding. */
  encodedAs?: Encoding;
  /** The value for the other text slots in the same call. */
  others?: string | ((slot: Shape) => string);
  /** What takes its place in the harmless call. */
  harmless?: unknown;
  files?: Record<string, unknown>;
  env?: Record<string, string>;
}

/** The payloads if the condition holds, for spreading into a list. */
export function when(condition: unknown, ...payloads: Payload[]): Payload[] {
  return condition ? payloads : [];
}

export function reaches(slot: Shape, sink: RegExp): boolean {
  return [...slot.uses].some((use) => sink.test(use));
}

/** The value of a request's input that is left out. It is known by its identity. */
export const NOT_SENT = { $leftOut: true };
