import { isRecord } from "../../input/json.ts";
import type { Probe } from "../probe.ts";
import type { ProbeRequest } from "../request.ts";

const MAX_LENGTH = 8;
const MAX_DEPTH = 6;
const MAX_NUMBER = 10;

/**
 * The probe with a harmless call: the one that it gives, or else its input made small. Undefined for a script, whose
 * input cannot be changed.
 */
export function withHarmless(probe: Probe): Probe | undefined {
  if (probe.form !== "data") return undefined;
  const { args, kwargs, request, command, harmless } = probe.data;
  if (harmless) return probe;
  const small = {
    args: args.map((value) => shrink(value, 0)),
    kwargs: shrinkFields(kwargs, 0),
    ...(request && { request: shrinkRequest(request) }),
    ...(command && { command: { ...command, argv: command.argv.map(shrinkWord) } }),
  };
  return { ...probe, data: { ...probe.data, harmless: small } };
}

/** The headers and cookies are kept, since they may be what lets the request in. */
function shrinkRequest(request: ProbeRequest): ProbeRequest {
  const parts = (["params", "query", "json", "form", "uploads", "body"] as const).filter((part) => part in request);
  return { ...request, ...Object.fromEntries(parts.map((part) => [part, shrink(request[part], 0)])) };
}

/** A short word may be the name of a subcommand or an option. */
function shrinkWord(word: unknown): unknown {
  return typeof word === "string" && /^[\w-]{1,40}$/.test(word) ? word : shrink(word, 0);
}

function shrink(value: unknown, depth: number): unknown {
  if (typeof value === "number") return Math.abs(value) > MAX_NUMBER ? 1 : value;
  if (typeof value === "string") return value.includes("{{") && value.length < 200 ? value : value.slice(0, MAX_LENGTH);
  if (Array.isArray(value))
    return depth > MAX_DEPTH ? [] : value.slice(0, MAX_LENGTH).map((item) => shrink(item, depth + 1));
  if (!isRecord(value)) return value;
  const { $repeat: repeat, $nest: nest } = value;
  if (Array.isArray(repeat)) return { $repeat: [repeat[0], 1] };
  if (Array.isArray(nest)) return { $nest: [...nest.slice(0, 3), 1] };
  // These describe set-up and not a payload, and would break if they were shortened.
  if ("$sqlite" in value || "$recorder" in value || "$path" in value) return value;
  if ("$step" in value || "$get" in value || "$call" in value || "$instance" in value) return value;
  const isBuilder = Object.keys(value).some((key) => key.startsWith("$"));
  return depth > MAX_DEPTH && !isBuilder ? {} : shrinkFields(value, isBuilder ? depth - 1 : depth);
}

function shrinkFields(fields: Record<string, unknown>, depth: number): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, shrink(value, depth + 1)]));
}
