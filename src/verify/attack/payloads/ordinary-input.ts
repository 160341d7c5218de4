import { isRecord } from "../../../input/json.ts";
import type { ProbeData } from "../../probe.ts";
import type { Shape } from "./shape.ts";

/** A harmless input for a target. What it does not choose is guessed from how the code uses each parameter. */
export interface OrdinaryInput {
  choices: Map<Shape, Choice>;
  /** Parameters that are left out, as a call in the project leaves them out. */
  omitted?: Shape[];
  /** What a call in the project has besides its arguments. `construct` replaces the guessed one. */
  context?: Pick<ProbeData, "setup" | "via" | "construct">;
  files: Record<string, unknown>;
  env: Record<string, string>;
}

/** A value for a parameter, or for a part of one. */
export interface Choice {
  /** Undefined stands for the guessed value, which is then passed even if the parameter is optional. */
  value: unknown;
  /** Text is passed as it is, and not as the bytes, path or stream that the parameter seems to expect. */
  isExact?: boolean;
  /** A guard or a parser accepts little but this value. */
  isStrict?: boolean;
  /** What a guard wants before and after the free part of the text, which is where a payload goes. */
  around?: [prefix: string, suffix: string];
}

type Fields = Record<string, unknown>;

/** A payload, with the prefix and the suffix that took the ordinary value past a guard. */
export function surround(payload: unknown, choice: Choice | undefined): unknown {
  if (!choice?.around) return payload;
  const [prefix, suffix] = choice.around;
  if (isRecord(payload) && "$concat" in payload) return { $concat: [prefix, payload, suffix] };
  if (typeof payload !== "string") return payload;
  return `${payload.startsWith(prefix) ? "" : prefix}${payload}${payload.endsWith(suffix) ? "" : suffix}`;
}

/** A mapping or an object of a data probe, with more fields. Undefined for a value that cannot hold any. */
export function withFields(value: unknown, makeFields: (old: Fields) => Fields): unknown {
  if (!isRecord(value)) return undefined;
  const extend = (old: unknown): Fields => (isRecord(old) ? { ...old, ...makeFields(old) } : makeFields({}));
  const builder = Object.keys(value).find((key) => key.startsWith("$")) ?? "";
  const inner = value[builder];
  if (builder === "") return extend(value);
  if (builder === "$object" || builder === "$recorder") return { [builder]: extend(inner) };
  return builder === "$instance" && isRecord(inner)
    ? { $instance: { ...inner, fields: extend(inner.fields) } }
    : undefined;
}
