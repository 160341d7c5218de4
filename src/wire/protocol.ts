import { type Fields, fieldsOf, isRecord } from "../input/json.ts";

export type ProtocolName = "chat" | "responses" | "anthropic" | "gemini";

/** A model's whole reply, whether it was streamed or not. */
export interface Reply {
  /** Kept only where a later request can refer to it. */
  id?: string;
  model?: string;
  /** Input, output and cached tokens. The cached ones are part of the input. */
  tokens?: [number, number, number];
  /** What the model wrote, in the form that the protocol's history has. */
  output: Fields[];
  error?: unknown;
}

/** What the log must know of a model API to store it. What the messages mean is in `transcript/wire`. */
export interface Protocol {
  name: ProtocolName;
  /** The paths at which a request is put before a model. */
  path: RegExp;
  /** The history is undefined when the body is not of this protocol. */
  split(request: Fields): { history: unknown[] | undefined; settings: Fields };
  /** A reply that was not streamed is one event. Undefined when no event is of this protocol. */
  assemble(events: Fields[]): Reply | undefined;
}

/** The fields of a usage record that add up to each count. A dot leads into a nested record. */
export type UsageFields = Record<"input" | "output" | "cached", string[]>;

export function sumUsage(usage: unknown, { input, output, cached }: UsageFields): Reply["tokens"] {
  if (!isRecord(usage)) return undefined;
  const read = (path: string) => path.split(".").reduce<unknown>((value, key) => fieldsOf(value)[key], usage);
  const sum = (paths: string[]) => sumCounts(paths.map(read));
  return [sum(input), sum(output), sum(cached)];
}

function sumCounts(counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (typeof count === "number" && count > 0 ? count : 0), 0);
}

/** Adds a piece of streamed text to a field. */
export function appendText(target: Fields, key: string, piece: unknown): void {
  if (typeof piece === "string") target[key] = (typeof target[key] === "string" ? target[key] : "") + piece;
}
