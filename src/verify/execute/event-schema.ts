import { z } from "zod";
import type { TraceEvent } from "../trace.ts";

const text = z.string();
const maybeText = text.optional();
const texts = z.array(text);
/** It was parsed from JSON, so it is a `Value`. A schema that rebuilt it would lose a key named `__proto__`. */
const value = z.unknown().refine((given) => given !== undefined);
const values = z.array(z.unknown());

const SHAPES: Record<TraceEvent["type"], z.ZodRawShape> = {
  call: { args: values, names: texts },
  return: { value, args: values },
  exception: { name: text, message: text, kind: z.enum(["ordinary", "memory", "recursion"]) },
  file: {
    op: z.enum(["read", "write", "delete", "rename", "link", "chmod", "mkdir", "list"]),
    path: text,
    real: text,
    from: maybeText,
    existed: z.boolean(),
    ok: z.boolean(),
    exclusive: z.boolean().optional(),
    mode: z.number().optional(),
  },
  path: { parts: texts },
  process: { argv: texts, shell: maybeText },
  connect: { host: text, port: z.number().optional(), url: maybeText },
  code: { via: text, source: text },
  deserialize: { via: text, data: text, built: texts },
  sql: { text, params: value },
  log: { via: text, text },
  header: { name: text, value: text },
  crypto: {
    use: z.enum(["hash", "hmac", "cipher", "kdf", "keygen", "sign"]),
    algorithm: text,
    bits: z.number().optional(),
  },
  pollution: { object: text, key: text, value },
  collaborator: { method: text, args: values },
  start: { runtime: text },
  unresolved: { reason: text },
  tamper: { what: text },
  lines: { lines: z.array(z.number()) },
  done: {},
};

const SCHEMAS = new Map(
  Object.entries(SHAPES).map(([type, shape]) => [type, z.object({ inTarget: z.boolean(), at: maybeText, ...shape })]),
);
const MAX_DEPTH = 200;

/** The event in a line of JSON, or what is wrong with it. */
export function parseEvent(json: string): TraceEvent | string {
  let event: Record<string, unknown>;
  try {
    event = { ...JSON.parse(json) };
  } catch {
    return "it is not JSON";
  }
  if (isTooDeep(event, 0)) return "it is nested too deeply";
  for (const key of Object.keys(event))
    if (event[key] === null && !["value", "params"].includes(key)) delete event[key];
  const result = SCHEMAS.get(event.type as string)?.safeParse(event);
  if (result?.success) return event as unknown as TraceEvent;
  return result ? `its ${event.type}.${result.error.issues[0]?.path.join(".")} is wrong` : "its type is unknown";
}

function isTooDeep(given: unknown, depth: number): boolean {
  if (typeof given !== "object" || given === null) return false;
  return depth > MAX_DEPTH || Object.values(given).some((item) => isTooDeep(item, depth + 1));
}
